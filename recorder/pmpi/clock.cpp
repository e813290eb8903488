#include "recorder/pmpi/clock.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace weft::pmpi {

std::int64_t Clock::take_time_of(int thread) {
  // How Linux numbers the clock of a thread that has no pthread_t here.
  const std::int64_t time = read(static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6));
  const std::int64_t ran = std::max<std::int64_t>(time - std::exchange(threads_[thread], time), 0);
  counted_ += ran;
  return ran;
}

std::int64_t Clock::follow_busiest_thread() {
  // Less than this is not worth a look at every thread.
  constexpr std::int64_t slack = 20'000;
  static thread_local const int self = gettid();
  const std::scoped_lock lock(mutex_);
  const std::int64_t total = read(CLOCK_PROCESS_CPUTIME_ID);
  std::int64_t longest = take_time_of(self);
  if (DIR* tasks = total - counted_ > slack ? opendir("/proc/self/task") : nullptr) {
    while (const dirent* task = readdir(tasks)) {
      const int thread = std::atoi(task->d_name);
      if (thread != 0 && thread != self) longest = std::max(longest, take_time_of(thread));
    }
    closedir(tasks);
    // What is left is that of threads that have ended.
    longest = std::max(longest, total - counted_);
    counted_ = std::max(counted_, total);
    take_time_of(self);
  }
  return now_ += longest;
}

}  // namespace weft::pmpi
