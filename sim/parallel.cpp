#include "sim/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

namespace weft {

void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto serve = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };
  const auto wanted = static_cast<std::size_t>(thread_count(jobs));
  std::vector<std::thread> others;
  try {
    for (std::size_t i = 1; i < std::min(wanted, count); ++i) others.emplace_back(serve);
  } catch (const std::exception&) {
    // There are no more threads to be had, or none at all; those that run share the work.
  }
  serve();
  for (std::thread& other : others) other.join();
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

int thread_count(int jobs) {
  return jobs > 0 ? jobs : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void longest_first(
    const std::vector<double>& seconds, int jobs, const std::function<void(double)>& progress,
    const std::function<void(std::size_t, const std::function<void(double)>&)>& work) {
  constexpr double very_short = 0.02;
  constexpr double least_weight = 1e-4;
  std::vector<std::size_t> order(seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return seconds[i] == 0 ? HUGE_VAL : std::max(seconds[i], very_short);
  });
  double total = 0;
  for (const double one : seconds) total += std::max(one, least_weight);
  double finished = 0;
  std::mutex mutex;
  if (progress) progress(0);
  parallel_for(order.size(), jobs, [&](std::size_t place) {
    const double weight = std::max(seconds[order[place]], least_weight);
    double done = 0;
    const std::function<void(double)> report = [&](double share) {
      if (!progress || share == done) return;
      const std::lock_guard lock(mutex);
      if (share < done) total += weight;
      finished += (share - done + (share < done ? 1 : 0)) * weight;
      done = share;
      progress(finished / total);
    };
    work(order[place], report);
    report(1);
  });
}

}  // namespace weft
