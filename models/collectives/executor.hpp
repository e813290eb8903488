#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "models/collectives/schedule.hpp"
#include "sim/prefetch.hpp"

namespace weft {

class Executor;

/// What carries out a collective's actions, such as an MPI thread.
class ActionSink {
 public:
  /// Starts each action in order. It tells `executor` as each that stays open completes, which may
  /// be before it returns.
  virtual void start(std::span<const Action> round, Executor& executor) = 0;

 protected:
  ~ActionSink() = default;
};

/// Takes one rank through one collective, a round at a time. A rank may have several under way.
class Executor {
 public:
  /// Collectives of one kind that overlap on a communicator differ in `sequence`, on which their
  /// ranks must agree.
  Executor(std::unique_ptr<Schedule> schedule, const CollectiveCall& call, int sequence)
      : schedule_(std::move(schedule)),
        context_(call.communicator != nullptr ? call.communicator->context : 0),
        tag_(sequence * static_cast<int>(collective_count) + static_cast<int>(call.kind)) {}

  /// Its messages match only those with the same two.
  [[nodiscard]] int context() const { return context_; }
  [[nodiscard]] int tag() const { return tag_; }

  void prefetch() const { weft::prefetch(*schedule_); }
  [[nodiscard]] bool is_between_rounds() const { return open_ == 0; }
  void action_completed() { --open_; }

  /// Starts the next round if the last is complete. True once there is none. `round` is scratch
  /// space, which executors may share.
  bool progress(ActionSink& sink, std::vector<Action>& round) {
    if (open_ > 0) return false;
    round.clear();
    if (!schedule_->next_round(round)) return true;
    open_ = static_cast<int>(std::ranges::count_if(round, &Action::stays_open));
    sink.start(round, *this);
    return false;
  }

 private:
  std::unique_ptr<Schedule> schedule_;
  int context_;
  int tag_;
  int open_ = 0;
};

}  // namespace weft
