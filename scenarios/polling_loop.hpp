#pragma once

#include <string>

#include "scenarios/program.hpp"

namespace weft {

/// Follows a thread through the loops that stand for `while (!done)`: those that can end early and
/// have a count of `endless` or more. Once one does nothing but fail its tests, it marks a test as
/// futile, so that the run need not make all the others. With no clock to say how long a round is,
/// `endless_polls` is enough, for a loop whose rounds are alike and that is in no other such loop.
class PollingLoop {
 public:
  static constexpr Slot endless = 100'000;

  /// `frame` is the thread's. In a run that is not `timed`, a round that fails is not counted.
  PollingLoop(const Program& program, Slot* frame, const std::string& file, bool timed)
      : program_(program), frame_(frame), file_(file), timed_(timed) {}

  // Round each call.
  void before(const Instruction& call, Time now, Operation& operation);
  void after(const Instruction& call, const CallStatus& status);

 private:
  [[nodiscard]] const Instruction* endless_loop_round(const Instruction& call) const;
  [[nodiscard]] Slot rounds_before_futile() const;
  void mark_futile(Time now, Operation& operation);

  const Program& program_;
  Slot* frame_;
  const std::string& file_;
  bool timed_;
  // The loop whose tests have all failed since its round `first_`, which was at `since_`.
  const Instruction* loop_ = nullptr;
  Slot first_ = 0;
  Time since_;
  Time period_;  // of a round; zero unless the call under way is futile
};

}  // namespace weft
