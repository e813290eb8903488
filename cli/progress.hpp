#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace weft {

/// A bar with the time left, on standard error if that is a terminal. It appears only once the work
/// has taken a moment, and is wiped when destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `done` runs from 0 to 1. Cheap, and safe from any thread.
  void show(double done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  Clock::time_point start_;
  Clock::time_point next_draw_;
  std::mutex mutex_;
};

}  // namespace weft
