#include "models/collectives/levels.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "models/collectives/algorithms.hpp"
#include "models/node/placement.hpp"

namespace weft {
namespace {

using enum Collective;

const LevelPolicy& levels_of(const TwoLevelCall& call) {
  static const LevelPolicy plain;
  const bool in_switches = call.whole.algorithm != Algorithm::library_choice;
  return in_switches ? plain : call.rules->of(call.whole).levels;
}

/// Where the rule for the whole call names the algorithm of a level, that stands.
std::optional<Method> named_method(const TwoLevelCall& call, const CollectiveCall& part,
                                   Spread spread, Level level) {
  if (call.whole.algorithm != Algorithm::library_choice) {
    if (level != Level::among_nodes) return std::nullopt;
    return default_method(call.whole.algorithm);
  }
  const CollectivePolicy& policy = call.rules->of(call.whole);
  const Spread all(call.groups->ranks(), call.groups->nodes());
  const CollectiveRule* rule = policy.rule_for(call.whole, all);
  if (rule == nullptr) return std::nullopt;
  const bool names_inner = rule->within_node != Algorithm::library_choice;
  std::optional<Method> method;
  if (level == Level::among_nodes) {
    if (names_inner || rule->two_level)
      method = policy.rule_for(call.whole, all, all.nodes)->method;
  } else if (names_inner) {
    if (const auto same = algorithm_named(part.kind, name_of(rule->within_node)))
      method = default_method(*same);
  }
  if (!method) return std::nullopt;
  const Algorithm other = stand_in_for(*method, part, spread).value_or(method->algorithm);
  return other == method->algorithm ? *method : default_method(other);
}

/// What a stage does, on which buffers.
struct Work {
  Collective kind;
  Bytes size;
  std::int32_t input;
  std::int32_t output;
};

Task task_of(const TwoLevelCall& call, Level level, const Team& team, const Work& work) {
  CollectiveCall part = call.whole;
  part.kind = work.kind;
  part.size = work.size;
  const Spread spread(team.size, level == Level::within_node ? 1 : team.size);
  const std::optional<Method> named = named_method(call, part, spread, level);
  Task task{.team = team,
            .kind = work.kind,
            .method = named ? *named : call.rules->of(part).choose(part, spread, level),
            .size = work.size,
            .input = work.input,
            .output = work.output,
            .element = Bytes(part.element)};
  task.choose_parts(*call.rules, level);
  return task;
}

/// The seat whose ranks run the stage among the nodes.
int leading_seat(const TwoLevelCall& call) {
  const Collective kind = call.whole.kind;
  const bool may_follow_root = (kind == bcast || kind == reduce) && levels_of(call).root_leads;
  return kind == gather || kind == scatter || (may_follow_root && call.groups->are_equal())
             ? call.groups->seat_of(call.whole.root)
             : 0;
}

/// Whether a reduce can go up every node at once, and then among the nodes to the root.
bool reduces_to_leader(const TwoLevelCall& call) {
  return levels_of(call).root_leads && call.groups->nodes() > 1 &&
         call.groups->seat_of(call.whole.root) == leading_seat(call);
}

Task within_node(const TwoLevelCall& call, int root_seat, const Work& work) {
  return task_of(call, Level::within_node, call.groups->node_team(call.whole.rank, root_seat),
                 work);
}

std::optional<Task> among_nodes(const TwoLevelCall& call, const Work& work) {
  const NodeGroups& groups = *call.groups;
  if (groups.seat_of(call.whole.rank) != leading_seat(call)) return std::nullopt;
  const int root_node = has_root(work.kind) ? groups.node_of(call.whole.root) : 0;
  return task_of(call, Level::among_nodes, groups.leader_team(call.whole.rank, root_node), work);
}

/// Into each leader, among the leaders, and out again; a rooted collective lacks one end.
std::array<std::optional<Work>, TwoLevelCall::stages> work_of(const TwoLevelCall& call) {
  using enum Buffer::Reserved;
  const Collective kind = call.whole.kind;
  const Bytes size = kind == barrier ? Bytes() : call.whole.size;
  const int ranks = call.groups->ranks();
  const int per_node = ranks / call.groups->nodes();
  switch (kind) {
    case barrier:
      return {Work{barrier, size, send, receive}, Work{barrier, size, receive, receive},
              levels_of(call).ends_with_barrier ? Work{barrier, size, send, receive}
                                                : Work{bcast, 1_B, scratch, scratch}};
    case reduce:
      return {Work{reduce, size, send, staging}, Work{reduce, size, staging, receive}};
    case gather:
      return {Work{gather, size, send, staging}, Work{gather, size * per_node, staging, receive}};
    case scatter:
      return {std::nullopt, Work{scatter, size * per_node, send, staging},
              Work{scatter, size, staging, receive}};
    case allgather:
      return {Work{gather, size, send, staging}, Work{allgather, size * per_node, staging, receive},
              Work{bcast, size * ranks, receive, receive}};
    case reduce_scatter:
      return {Work{reduce, size, send, staging},
              Work{reduce_scatter, size, staging, outer_accumulator},
              Work{scatter, size / ranks, outer_accumulator, receive}};
    default:
      return {Work{reduce, size, send, receive}, Work{allreduce, size, receive, receive},
              Work{bcast, size, receive, receive}};
  }
}

/// A root that is not a leader serves its own node first, and with it the leader.
std::optional<Task> bcast_stage(const TwoLevelCall& call, int index) {
  const NodeGroups& groups = *call.groups;
  const std::int32_t buffer = call.whole.rank == call.whole.root ? Buffer::send : Buffer::receive;
  const Work work{bcast, call.whole.size, buffer, buffer};
  if (index == 1) return among_nodes(call, work);
  const int leader = leading_seat(call);
  const bool with_root = groups.node_of(call.whole.rank) == groups.node_of(call.whole.root);
  const int source = with_root ? groups.seat_of(call.whole.root) : leader;
  if ((index == 0) != (source != leader)) return std::nullopt;
  return within_node(call, source, work);
}

/// The root's node reduces last, with its leader bringing in the sum of the other nodes.
std::optional<Task> root_last_stage(const TwoLevelCall& call, int index) {
  using enum Buffer::Reserved;
  const NodeGroups& groups = *call.groups;
  const Bytes size = call.whole.size;
  const bool with_root = groups.node_of(call.whole.rank) == groups.node_of(call.whole.root);
  const bool leads = groups.seat_of(call.whole.rank) == 0 && groups.nodes() > 1;
  if (index == 0 && !with_root) return within_node(call, 0, {reduce, size, send, accumulator});
  if (index == 1 && leads)
    return among_nodes(call, {reduce, size, with_root ? send : accumulator, accumulator});
  if (index == 2 && with_root) {
    return within_node(call, groups.seat_of(call.whole.root),
                       {reduce, size, leads ? accumulator : send, receive});
  }
  return std::nullopt;
}

}  // namespace

NodeGroups::NodeGroups(const Team& everyone, const Placement& placement) : starts_{0} {
  std::unordered_map<int, std::size_t> group_of_node;
  for (int rank = 0; rank < everyone.size; ++rank) {
    const int world_rank = everyone.world_rank(rank);
    const auto [entry, is_new] =
        group_of_node.try_emplace(placement.node_of(world_rank), leaders_.size());
    if (is_new) {
      leaders_.push_back(world_rank);
      starts_.push_back(0);
    }
    seats_.push_back({static_cast<int>(entry->second), starts_[entry->second + 1]++});
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(seats_.size());
  for (int rank = 0; rank < everyone.size; ++rank) {
    const int index = starts_[static_cast<std::size_t>(node_of(rank))] + seat_of(rank);
    members_[static_cast<std::size_t>(index)] = everyone.world_rank(rank);
  }
  const int per_node = starts_[1];
  equal_ = std::ranges::adjacent_find(starts_, [&](int start, int next) {
             return next - start != per_node;
           }) == starts_.end();
  for (int seat = 1; equal_ && seat < per_node; ++seat) {
    for (int index = seat; index < everyone.size; index += per_node)
      leaders_.push_back(members_[static_cast<std::size_t>(index)]);
  }
}

Team NodeGroups::node_team(int rank, int root_seat) const {
  const auto node = static_cast<std::size_t>(node_of(rank));
  return {members_.data() + starts_[node], starts_[node + 1] - starts_[node], seat_of(rank),
          root_seat};
}

Team NodeGroups::leader_team(int rank, int root_node) const {
  return {leaders_.data() + std::ptrdiff_t{seat_of(rank)} * nodes(), nodes(), node_of(rank),
          root_node};
}

bool TwoLevelCall::is_possible() const {
  const LevelPolicy& levels = levels_of(*this);
  if (levels.needs_several_nodes && groups->nodes() == 1) return false;
  const Collective kind = whole.kind;
  if (kind == barrier || kind == bcast || kind == reduce || kind == allreduce)
    return groups->are_equal() || !levels.needs_equal_nodes;
  const std::int64_t row = std::int64_t{whole.element} * groups->ranks();
  return has_two_level_form(kind) && groups->are_equal() &&
         (kind != reduce_scatter || whole.size.count() % row == 0);
}

Bytes TwoLevelCall::segment() const {
  const Bytes element(whole.element);
  const Bytes size = element * (levels_of(*this).segment.count() / whole.element);
  const bool overlaps = whole.kind == bcast || whole.kind == allreduce ||
                        (whole.kind == reduce && reduces_to_leader(*this));
  return overlaps && size < whole.size ? size : Bytes();
}

std::optional<Task> TwoLevelCall::stage(int index) const {
  if (whole.kind == bcast) return bcast_stage(*this, index);
  if (whole.kind == reduce && !reduces_to_leader(*this)) return root_last_stage(*this, index);
  const std::optional<Work> work = work_of(*this).at(static_cast<std::size_t>(index));
  if (!work) return std::nullopt;
  return index == 1 ? among_nodes(*this, *work) : within_node(*this, leading_seat(*this), *work);
}

}  // namespace weft
