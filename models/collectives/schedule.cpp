#include "models/collectives/schedule.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <span>
#include <tuple>
#include <unordered_map>

#include "models/collectives/algorithms.hpp"
#include "models/collectives/empty_blocks.hpp"
#include "models/collectives/levels.hpp"
#include "models/collectives/uneven.hpp"
#include "models/node/placement.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

/// Appends actions up to the first that have to be waited for. Returns false if the task ends
/// first.
bool unfold(const Task& task, Progression& at, std::vector<Action>& round) {
  while (true) {
    Script script(task, at, round);
    write_collective(script);
    if (script.ended()) return false;
    at = script.next();
    if (script.communicates()) return true;
  }
}

/// What a flat call is to all of its ranks, or to one alone if it has sizes of its own.
struct SharedTask {
  Task task;
  std::shared_ptr<EmptyBlocks> empty_blocks;
};

/// The root of a bcast sends from its send buffer.
Task task_for(Task task, const Team& team) {
  task.team = team;
  task.output = task.kind == Collective::bcast && team.self == 0 ? Buffer::send : Buffer::receive;
  return task;
}

class FlatSchedule final : public Schedule {
 public:
  FlatSchedule(std::shared_ptr<const SharedTask> plan, const Team& team)
      : plan_(std::move(plan)), team_(team) {}

  bool next_round(std::vector<Action>& round) override {
    Progression at{step_, waits_};
    const bool more = unfold(task_for(plan_->task, team_), at, round);
    step_ = at.step;
    waits_ = at.waits;
    return more || !round.empty();
  }

 private:
  std::shared_ptr<const SharedTask> plan_;
  // Packed tightly, since every rank has one.
  [[no_unique_address]] Team team_;
  int waits_ = 0;
  std::int64_t step_ = 0;
};

class TwoLevelSchedule final : public Schedule {
 public:
  explicit TwoLevelSchedule(const TwoLevelCall& call) : call_(call) {}

  bool next_round(std::vector<Action>& round) override {
    while (!task_ || !unfold(*task_, at_, round)) {
      if (stage_ == TwoLevelCall::stages) return !round.empty();
      task_ = call_.stage(stage_++);
      at_ = {};
    }
    return true;
  }

 private:
  TwoLevelCall call_;
  std::optional<Task> task_;
  Progression at_;
  int stage_ = 0;  // the next
};

/// Two levels, whose stages work on successive segments at once: in each turn a leader has one
/// lane within its node and one among the nodes, and takes a round of both together.
class OverlappedSchedule final : public Schedule {
 public:
  explicit OverlappedSchedule(const TwoLevelCall& call) : call_(call), segment_(call.segment()) {}

  bool next_round(std::vector<Action>& round) override {
    for (; turn_ < segments() + TwoLevelCall::stages - 1; ++turn_) {
      const bool among_nodes = advance(outer_, round);
      if (advance(inner_, round) || among_nodes) return true;
      inner_ = {.next = 0};
      outer_ = {.next = 1};
    }
    return !round.empty();
  }

 private:
  /// Runs every second stage.
  struct Lane {
    int next;
    std::optional<Task> task;
    Progression at;
    Bytes start;  // of the task's segment
  };

  [[nodiscard]] std::int64_t segments() const { return ceil_div(call_.whole.size, segment_); }

  /// False once the lane has nothing more to wait for in this turn.
  bool advance(Lane& lane, std::vector<Action>& round) {
    for (;; lane.next += 2) {
      if (lane.task) {
        const std::size_t first = round.size();
        const bool waits = unfold(*lane.task, lane.at, round);
        for (Action& action : std::span(round).subspan(first)) {
          place(lane, action.source, action.source_offset);
          place(lane, action.target, action.target_offset);
        }
        if (waits) return true;
        lane.task.reset();
      }
      if (lane.next >= TwoLevelCall::stages) return false;
      const std::int64_t index = turn_ - lane.next;
      if (index < 0 || index >= segments()) continue;
      TwoLevelCall part = call_;
      part.whole.size = std::min(segment_, call_.whole.size - segment_ * index);
      lane = {lane.next, part.stage(lane.next), {}, segment_ * index};
    }
  }

  /// Puts a segment in its place in the whole vector, and keeps the lanes' temporaries apart.
  void place(const Lane& lane, Buffer& buffer, Bytes& offset) const {
    if (buffer.id == Buffer::send || buffer.id == Buffer::receive || buffer.id == Buffer::staging) {
      buffer.extent = call_.whole.size;
      offset += lane.start;
    } else if (&lane == &outer_) {
      buffer.id = buffer.id == Buffer::scratch ? Buffer::outer_scratch : Buffer::outer_accumulator;
    }
  }

  TwoLevelCall call_;
  Bytes segment_;
  std::int64_t turn_ = 0;
  Lane inner_{.next = 0};
  Lane outer_{.next = 1};
};

bool has_block_per_rank(Collective kind) {
  using enum Collective;
  return kind == allgather || kind == alltoall || kind == alltoallv || kind == gather ||
         kind == scatter || kind == reduce_scatter_block;
}

/// What `Task::size` means for the call. Refuses a buffer past the largest message.
Bytes task_size(const CollectiveCall& call, int ranks) {
  if (call.kind == Collective::barrier) return {};
  bool fits = true;
  Bytes size = call.size;
  if (call.kind == Collective::alltoallv && call.sizes != nullptr) {
    size = std::accumulate(
        call.sizes->begin(), call.sizes->end(), Bytes(),
        [](Bytes sum, Bytes next) { return std::min(sum + next, Bytes::limit() * 2); });
    fits = size <= Bytes::limit();
  } else if (has_block_per_rank(call.kind)) {
    fits = size <= Bytes::limit() / ranks;
  }
  if (!fits) {
    throw InputError(
        fmt::format("{} on {} ranks needs a buffer past the limit of {}; use a smaller size",
                    name_of(call.kind), ranks, to_text(Bytes::limit())));
  }
  return size;
}

std::string words_for(const Method& method) {
  if (method.segment == Bytes()) return name_of(method.algorithm);
  return fmt::format("{} ({} segments)", name_of(method.algorithm), to_text(method.segment));
}

std::string words_for(const Task& task) {
  if (task.parts[0].algorithm == Algorithm::library_choice) return words_for(task.method);
  return fmt::format("{} ({}, then {})", name_of(task.method.algorithm), words_for(task.parts[0]),
                     words_for(task.parts[1]));
}

/// Brings together the members of a communicator that make the same alltoallv.
class Alltoallvs {
 public:
  explicit Alltoallvs(int ranks) : calls_(static_cast<std::size_t>(ranks)) {}

  std::shared_ptr<EmptyBlocks> join(int rank) {
    const auto ranks = static_cast<int>(calls_.size());
    const auto call = filling_.try_emplace(calls_[static_cast<std::size_t>(rank)]++).first;
    auto& [blocks, members] = call->second;
    if (members++ == 0) blocks = std::make_shared<EmptyBlocks>(ranks);
    auto joined = blocks;
    if (members == ranks) filling_.erase(call);
    return joined;
  }

 private:
  struct Call {
    std::shared_ptr<EmptyBlocks> blocks;
    int members;
  };

  std::vector<std::int64_t> calls_;       // that each member has made
  std::map<std::int64_t, Call> filling_;  // those that some member has yet to make
};

}  // namespace

struct CollectivePlanner::State {
  const CollectiveRules& rules;
  const Placement& placement;
  std::unordered_map<int, NodeGroups> groups_by_context;
  std::unordered_map<int, Alltoallvs> alltoallvs_by_context;
  std::unordered_map<int, int> nodes_by_context;
  int nodes_of_world = 0;
  /// The latest plans, by all that they depend on. Ranks make the same calls at much the same time.
  using PlanKey = std::tuple<Bytes, Collective, int, int, Algorithm, std::int32_t, bool, bool>;
  std::array<std::pair<PlanKey, std::shared_ptr<const SharedTask>>, 8> plans{};
  std::size_t plans_made = 0;
  /// Spares every other run a search of the rules for each call.
  bool rules_name_switches =
      std::ranges::any_of(rules.policies, [](const CollectivePolicy& policy) {
        return std::ranges::any_of(policy.rules, [](const CollectiveRule& rule) {
          return row_of(rule.method.algorithm).in_switches;
        });
      });

  [[nodiscard]] Team team_of(const CollectiveCall& call, int root) const {
    if (call.communicator == nullptr || call.communicator->members.empty()) {
      return {nullptr, placement.ranks(), call.rank, root};
    }
    const std::vector<int>& members = call.communicator->members;
    return {members.data(), static_cast<int>(members.size()), call.rank, root};
  }

  [[nodiscard]] Team rooted_team(const CollectiveCall& call) const {
    return team_of(call, has_root(call.kind) ? call.root : 0);
  }

  Spread spread_of(const CollectiveCall& call) {
    const Team team = team_of(call, 0);
    int& nodes = team.members == nullptr ? nodes_of_world : nodes_by_context[call.context()];
    if (nodes == 0) {
      std::vector<int> used;
      for (int rank = 0; rank < team.size; ++rank) {
        const int node = placement.node_of(team.world_rank(rank));
        if (used.empty() || node != used.back()) used.push_back(node);
      }
      std::ranges::sort(used);
      nodes = static_cast<int>(std::unique(used.begin(), used.end()) - used.begin());
    }
    return {team.size, nodes};
  }

  /// Whether the rules give the call two levels, as far as its size and spread can tell.
  [[nodiscard]] bool has_levels(const CollectiveCall& call, Spread spread) const {
    if (call.algorithm != Algorithm::library_choice || spread.nodes == spread.ranks) return false;
    const CollectivePolicy& policy = rules.of(call);
    // Only a forced rule, and those come first, can ask for levels that the policy lacks.
    if (!policy.two_level && (policy.rules.empty() || !policy.rules.front().forced)) return false;
    const CollectiveRule* rule = policy.rule_for(call, spread);
    if (rule != nullptr && (rule->flat || rule->two_level)) return rule->two_level;
    return policy.two_level && static_cast<double>(call.size.count()) < policy.levels.size_below;
  }

  /// On one node, the rules for within a node take the whole of a two-level call.
  [[nodiscard]] bool is_one_node_step(const CollectiveCall& call, Spread spread) const {
    const CollectivePolicy& policy = rules.of(call);
    if (spread.nodes > 1 || policy.levels.within_node.empty() || !has_levels(call, spread))
      return false;
    const CollectiveRule* rule = policy.rule_for(call, spread);
    return rule == nullptr || rule->within_node == Algorithm::library_choice;
  }

  [[nodiscard]] Task flat(const CollectiveCall& call, const Team& team, Spread spread) const {
    const Level level = is_one_node_step(call, spread) ? Level::within_node : Level::whole;
    const Method method = call.algorithm == Algorithm::library_choice
                              ? rules.of(call).choose(call, spread, level)
                              : default_method(able_to_run(call.algorithm, call, spread));
    Task task{.team = team,
              .kind = call.kind,
              .method = method,
              .size = task_size(call, team.size),
              .element = Bytes(call.element),
              .sizes = call.sizes,
              .received = call.received};
    task.choose_parts(rules);
    return task;
  }

  /// Null if the task has no need of them.
  std::shared_ptr<EmptyBlocks> empty_blocks(const CollectiveCall& call, const Task& task) {
    if (task.sizes == nullptr || task.received != nullptr ||
        !row_of(task.method.algorithm).skips_empty_blocks) {
      return nullptr;
    }
    return alltoallvs_by_context.try_emplace(call.context(), task.team.size)
        .first->second.join(call.rank);
  }

  std::shared_ptr<const SharedTask> plan_for(const CollectiveCall& call, const Team& team,
                                             Spread spread) {
    if (call.sizes != nullptr || call.received != nullptr) {
      auto own = std::make_shared<SharedTask>(SharedTask{flat(call, team, spread)});
      own->empty_blocks = empty_blocks(call, own->task);
      own->task.empty_blocks = own->empty_blocks.get();
      return own;
    }
    const PlanKey key{call.size,      call.kind,    team.size,        spread.nodes,
                      call.algorithm, call.element, call.nonblocking, call.in_place};
    for (const auto& [its_key, plan] : plans) {
      if (its_key == key) return plan;
    }
    auto made = std::make_shared<const SharedTask>(SharedTask{flat(call, team, spread)});
    plans.at(plans_made++ % plans.size()) = {key, made};
    return made;
  }

  /// The call's algorithm, if it runs in the switches and so needs a leader for each node.
  [[nodiscard]] std::optional<Algorithm> for_leaders(const CollectiveCall& call,
                                                     Spread spread) const {
    if (call.kind != Collective::allreduce || spread.nodes == 1 || spread.nodes == spread.ranks)
      return std::nullopt;
    Algorithm algorithm = call.algorithm;
    if (algorithm == Algorithm::library_choice && rules_name_switches)
      algorithm = rules.of(call).choose(call, spread).algorithm;
    return row_of(algorithm).in_switches ? std::optional(algorithm) : std::nullopt;
  }

  std::optional<TwoLevelCall> two_level(const CollectiveCall& call, Spread spread) {
    const std::optional<Algorithm> in_switches = for_leaders(call, spread);
    if (!in_switches && (!has_levels(call, spread) || is_one_node_step(call, spread)))
      return std::nullopt;
    task_size(call, spread.ranks);
    const NodeGroups& groups =
        groups_by_context.try_emplace(call.context(), team_of(call, 0), placement).first->second;
    TwoLevelCall staged{&rules, &groups, call};
    if (in_switches) staged.whole.algorithm = *in_switches;
    return staged.is_possible() ? std::optional(staged) : std::nullopt;
  }
};

CollectivePlanner::CollectivePlanner(const CollectiveRules& rules, const Placement& placement)
    : state_(std::make_unique<State>(State{rules, placement})) {}

CollectivePlanner::~CollectivePlanner() = default;

std::unique_ptr<Schedule> CollectivePlanner::plan(const CollectiveCall& call) {
  if (has_uneven_blocks(call)) return plan_uneven(call, describe(call) == "ring");
  const Spread spread = state_->spread_of(call);
  if (const auto staged = state_->two_level(call, spread)) {
    if (staged->segment() > Bytes()) return std::make_unique<OverlappedSchedule>(*staged);
    return std::make_unique<TwoLevelSchedule>(*staged);
  }
  const Team team = state_->rooted_team(call);
  return std::make_unique<FlatSchedule>(state_->plan_for(call, team, spread), team);
}

std::string CollectivePlanner::describe(const CollectiveCall& call) {
  if (has_uneven_blocks(call)) {
    if (call.kind != Collective::allgatherv) return "linear";
    // Of the library's choices for even blocks, these take a step for each member.
    CollectiveCall even = call;
    even.sizes = nullptr;
    const std::string usual = describe(even);
    const auto is = [&](const char* name) { return usual.find(name) != std::string::npos; };
    return is("ring") || is("neighbo") || is("linear") ? "ring" : "bruck";
  }
  const Spread spread = state_->spread_of(call);
  std::optional<TwoLevelCall> staged = state_->two_level(call, spread);
  if (!staged) return words_for(state_->flat(call, state_->rooted_team(call), spread));
  const Bytes segment = staged->segment();
  if (segment > Bytes()) staged->whole.size = segment;
  std::string text;
  for (int stage = 0; stage < TwoLevelCall::stages; ++stage) {
    const std::optional<Task> task = staged->stage(stage);
    if (!task || task->team.size == 1) continue;
    text += fmt::format("{}{} {} {}", text.empty() ? "" : ", then ", words_for(*task),
                        name_of(task->kind), stage == 1 ? "among the nodes" : "within the node");
  }
  return segment > Bytes() ? fmt::format("{}, overlapped in {} segments", text, to_text(segment))
                           : text;
}

}  // namespace weft
