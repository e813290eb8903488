#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace weft {

/// Decides when to say how far some work has come, and words it: for a terminal often and with a
/// bar, and for a log seldom.
class ProgressText {
 public:
  ProgressText(std::string label, bool for_terminal);

  /// `done` runs from 0 to 1, and 0 begins a further stage. `now` is in seconds from the start.
  /// Nothing if it is too soon.
  std::optional<std::string> at(double now, double done);

 private:
  std::string label_;
  bool for_terminal_;
  double next_;
  int stage_ = 1;
  double stage_start_ = 0;
  bool has_moved_ = false;
};

/// Shows progress and the time left on standard error, once the work has taken a moment. On a
/// terminal it is wiped when destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Cheap, and safe from any thread.
  void show(double done);
  /// Calls `show`.
  std::function<void(double)> report() {
    return [this](double done) { show(done); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  ProgressText text_;
  Clock::time_point start_;
  std::mutex mutex_;
};

}  // namespace weft
