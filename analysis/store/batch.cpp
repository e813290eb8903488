#include "analysis/store/batch.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "scenarios/supervisor.hpp"
#include "sim/parallel.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// The tasks that fall to a shard, in their order. They are dealt out longest first.
std::vector<std::size_t> share_of(const std::vector<BatchTask>& tasks, Shard shard) {
  std::vector<std::size_t> order(tasks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return tasks[i].forecast.seconds; });
  // Each round is dealt from another shard, or a sweep's last key could give one all the long runs.
  const auto count = static_cast<std::size_t>(shard.count);
  std::vector<std::size_t> share;
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (shard.takes(place + scramble(place / count) % count)) share.push_back(order[place]);
  }
  std::ranges::sort(share);
  return share;
}

}  // namespace

std::vector<std::string> BatchRunner::run(const std::vector<BatchTask>& tasks,
                                          const ProgressReport& progress,
                                          const std::string& sequel) {
  std::vector<std::size_t> waiting = share_of(tasks, shard.value_or(Shard()));
  std::vector<std::string> keys(tasks.size());
  std::vector<std::string> records(shard ? 0 : tasks.size());
  if (store != nullptr) {
    std::vector<char> found(tasks.size());
    parallel_for(waiting.size(), jobs, [&](std::size_t place) {
      const std::size_t i = waiting[place];
      keys[i] = tasks[i].key();
      auto record = store->find(keys[i]);
      found[i] = static_cast<char>(record.has_value());
      if (record && !shard) records[i] = std::move(*record);
    });
    reused += std::erase_if(waiting, [&](std::size_t i) { return found[i] != 0; });
  }

  std::vector<Forecast> forecasts;
  forecasts.reserve(waiting.size());
  for (const std::size_t i : waiting) forecasts.push_back(tasks[i].forecast);
  if (supervisor != nullptr) supervisor->expect(forecasts, thread_count(jobs), sequel);
  longest_first(seconds_of(forecasts), jobs, progress,
                [&](std::size_t place, const ProgressReport& report) {
                  const std::size_t i = waiting[place];
                  std::string record = tasks[i].run(report);
                  if (store != nullptr) store->keep(keys[i], record);
                  if (!shard) records[i] = std::move(record);
                });
  simulated += waiting.size();
  return records;
}

}  // namespace weft
