#include "models/collectives/levels.hpp"

#include <numeric>
#include <unordered_map>

#include "models/collectives/algorithms.hpp"
#include "models/node/placement.hpp"

namespace weft {
namespace {

Task task_of(const TwoLevelCall& call, Collective kind, const Team& team, std::int32_t input,
             std::int32_t output) {
  CollectiveCall level = call.whole;
  level.kind = kind;
  // The release from a barrier is a broadcast of one byte.
  if (call.whole.kind == Collective::barrier) level.size = kind == Collective::bcast ? 1_B : 0_B;
  Task task{.team = team,
            .kind = kind,
            .method = call.rules->of(level).choose(level, team.size),
            .size = level.size,
            .input = input,
            .output = output,
            .element = Bytes(level.element)};
  task.choose_parts(*call.rules);
  return task;
}

/// Where the rule for the whole of a bcast names the algorithms of both levels, they stand.
void follow_whole_rule(const TwoLevelCall& call, bool among_nodes, Method& method) {
  const CollectivePolicy& policy = call.rules->of(call.whole);
  const int ranks = call.groups->ranks();
  const CollectiveRule* rule = policy.rule_for(call.whole, ranks);
  if (rule == nullptr || rule->within_node == Algorithm::library_choice) return;
  method = among_nodes ? policy.rule_for(call.whole, ranks, call.groups->nodes())->method
                       : default_method(rule->within_node);
}

/// Into each leader, among the leaders, and out again.
std::optional<Task> unrooted_stage(const TwoLevelCall& call, int index) {
  const NodeGroups& groups = *call.groups;
  const Team node = groups.node_team(call.whole.rank, 0);
  if (index == 0) {
    const Collective inward =
        call.whole.kind == Collective::barrier ? call.whole.kind : Collective::reduce;
    return task_of(call, inward, node, Buffer::send, Buffer::receive);
  }
  if (index == 2) {
    const std::int32_t result =
        call.whole.kind == Collective::barrier ? Buffer::scratch : Buffer::receive;
    return task_of(call, Collective::bcast, node, result, result);
  }
  if (node.self != 0) return std::nullopt;
  return task_of(call, call.whole.kind, groups.leader_team(call.whole.rank, 0), Buffer::receive,
                 Buffer::receive);
}

/// A root that is not a leader serves its own node first, and with it the leader.
std::optional<Task> bcast_stage(const TwoLevelCall& call, int index) {
  const NodeGroups& groups = *call.groups;
  const std::int32_t buffer = call.whole.rank == call.whole.root ? Buffer::send : Buffer::receive;
  const int root_node = groups.node_of(call.whole.root);
  if (index == 1) {
    if (groups.seat_of(call.whole.rank) != 0) return std::nullopt;
    return task_of(call, call.whole.kind, groups.leader_team(call.whole.rank, root_node), buffer,
                   buffer);
  }
  const int source =
      groups.node_of(call.whole.rank) == root_node ? groups.seat_of(call.whole.root) : 0;
  if ((index == 0) != (source != 0)) return std::nullopt;
  return task_of(call, call.whole.kind, groups.node_team(call.whole.rank, source), buffer, buffer);
}

/// The root's node reduces last, with its leader bringing in the sum of the other nodes.
std::optional<Task> reduce_stage(const TwoLevelCall& call, int index) {
  const NodeGroups& groups = *call.groups;
  const int root_node = groups.node_of(call.whole.root);
  const bool with_root = groups.node_of(call.whole.rank) == root_node;
  const bool leads = groups.seat_of(call.whole.rank) == 0 && groups.nodes() > 1;
  if (index == 0 && !with_root) {
    return task_of(call, call.whole.kind, groups.node_team(call.whole.rank, 0), Buffer::send,
                   Buffer::accumulator);
  }
  if (index == 1 && leads) {
    return task_of(call, call.whole.kind, groups.leader_team(call.whole.rank, root_node),
                   with_root ? Buffer::send : Buffer::accumulator, Buffer::accumulator);
  }
  if (index == 2 && with_root) {
    return task_of(call, call.whole.kind,
                   groups.node_team(call.whole.rank, groups.seat_of(call.whole.root)),
                   leads ? Buffer::accumulator : Buffer::send, Buffer::receive);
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
}

Team NodeGroups::node_team(int rank, int root_seat) const {
  const auto node = static_cast<std::size_t>(node_of(rank));
  return {members_.data() + starts_[node], starts_[node + 1] - starts_[node], seat_of(rank),
          root_seat};
}

Team NodeGroups::leader_team(int rank, int root_node) const {
  return {leaders_.data(), nodes(), node_of(rank), root_node};
}

std::optional<Task> TwoLevelCall::stage(int index) const {
  if (whole.kind == Collective::bcast) {
    std::optional<Task> task = bcast_stage(*this, index);
    if (task) follow_whole_rule(*this, index == 1, task->method);
    return task;
  }
  if (whole.kind == Collective::reduce) return reduce_stage(*this, index);
  return unrooted_stage(*this, index);
}

}  // namespace weft
