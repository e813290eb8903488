#include "models/mpi/collectives/collective.hpp"

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

#include "models/host/placement.hpp"
#include "models/mpi/collectives/algorithms.hpp"
#include "models/mpi/collectives/levels.hpp"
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

class FlatSchedule final : public Schedule {
 public:
  explicit FlatSchedule(const Task& task) : task_(task) {}

  bool next_round(std::vector<Action>& round) override {
    return unfold(task_, at_, round) || !round.empty();
  }

 private:
  Task task_;
  Progression at_;
};

class TwoLevelSchedule final : public Schedule {
 public:
  explicit TwoLevelSchedule(const TwoLevelCall& call) : call_(call) {}

  bool next_round(std::vector<Action>& round) override {
    for (; stage_ < TwoLevelCall::stages; ++stage_, at_ = {}) {
      const std::optional<Task> task = call_.stage(stage_);
      if (task && unfold(*task, at_, round)) return true;
    }
    return !round.empty();
  }

 private:
  TwoLevelCall call_;
  Progression at_;
  int stage_ = 0;
};

bool has_root(Collective kind) {
  return kind == Collective::bcast || kind == Collective::reduce || kind == Collective::gather ||
         kind == Collective::scatter;
}

bool has_block_per_rank(Collective kind) {
  return !has_two_level_form(kind) && kind != Collective::reduce_scatter;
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

}  // namespace

struct CollectivePlanner::State {
  const CollectiveRules& rules;
  const Placement& placement;
  std::unordered_map<int, NodeGroups> groups_by_context;

  [[nodiscard]] Team team_of(const CollectiveCall& call, int root) const {
    if (call.communicator == nullptr || call.communicator->members.empty()) {
      return {nullptr, placement.ranks(), call.rank, root};
    }
    const std::vector<int>& members = call.communicator->members;
    return {members.data(), static_cast<int>(members.size()), call.rank, root};
  }

  [[nodiscard]] Task flat(const CollectiveCall& call) const {
    const Team team = team_of(call, has_root(call.kind) ? call.root : 0);
    const Method method = call.algorithm == Algorithm::library_choice
                              ? rules.choose(call.kind, call.size, team.size)
                              : for_ranks(default_method(call.algorithm), call.kind, team.size);
    const bool broadcasts = call.kind == Collective::bcast && team.self == 0;
    return {.team = team,
            .kind = call.kind,
            .method = method,
            .size = task_size(call, team.size),
            .output = broadcasts ? Buffer::send : Buffer::receive,
            .sizes = call.kind == Collective::alltoallv ? call.sizes : nullptr};
  }

  std::optional<TwoLevelCall> two_level(const CollectiveCall& call) {
    if (call.algorithm != Algorithm::library_choice || !rules[call.kind].two_level)
      return std::nullopt;
    const int context = call.communicator == nullptr ? 0 : call.communicator->context;
    const Team everyone = team_of(call, 0);
    const NodeGroups& groups =
        groups_by_context.try_emplace(context, everyone, placement).first->second;
    if (!groups.any_node_is_shared()) return std::nullopt;
    return TwoLevelCall{&rules,    &groups,   task_size(call, everyone.size),
                        call.kind, call.rank, call.root};
  }
};

CollectivePlanner::CollectivePlanner(const CollectiveRules& rules, const Placement& placement)
    : state_(std::make_unique<State>(State{rules, placement, {}})) {}

CollectivePlanner::~CollectivePlanner() = default;

std::unique_ptr<Schedule> CollectivePlanner::plan(const CollectiveCall& call) {
  if (const auto staged = state_->two_level(call))
    return std::make_unique<TwoLevelSchedule>(*staged);
  return std::make_unique<FlatSchedule>(state_->flat(call));
}

std::string CollectivePlanner::describe(const CollectiveCall& call) {
  const std::optional<TwoLevelCall> staged = state_->two_level(call);
  if (!staged) return words_for(state_->flat(call).method);
  std::string text;
  for (int stage = 0; stage < TwoLevelCall::stages; ++stage) {
    const std::optional<Task> task = staged->stage(stage);
    if (!task || task->team.size == 1) continue;
    text += fmt::format("{}{} {} {}", text.empty() ? "" : ", then ", words_for(task->method),
                        name_of(task->kind), stage == 1 ? "among the nodes" : "within the node");
  }
  return text;
}

}  // namespace weft
