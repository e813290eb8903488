#pragma once

#include <cstdint>
#include <ctime>
#include <map>
#include <mutex>

namespace weft::pmpi {

/// A rank's time, in nanoseconds.
class Clock {
 public:
  static std::int64_t read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  }

  /// From now on it runs as if each of the rank's threads had a core to itself.
  void count_cpu_time() { counts_cpu_time_ = true; }
  [[nodiscard]] bool counts_cpu_time() const { return counts_cpu_time_; }
  std::int64_t now() { return counts_cpu_time_ ? follow_busiest_thread() : read(CLOCK_MONOTONIC); }

 private:
  std::int64_t follow_busiest_thread();
  /// How long the thread has run since this was last asked.
  std::int64_t take_time_of(int thread);

  bool counts_cpu_time_ = false;
  std::mutex mutex_;
  std::map<int, std::int64_t> threads_;
  std::int64_t counted_ = 0;  // of the whole process's
  std::int64_t now_ = 0;
};

}  // namespace weft::pmpi
