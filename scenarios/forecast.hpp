#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/units.hpp"

namespace weft {

struct ClusterParams;
struct Survey;

/// What a run should cost the computer that simulates it. The same on every computer.
struct Forecast {
  std::string job;  // "halo-3d on 57,344 ranks"
  int ranks = 0;
  double seconds = 0;  // of one core; 0 if the run is likely to be refused
  Bytes memory;
  Bytes least_memory;
  /// Whether it may be quicker, since a loop may end early; or slower, since not all of it was
  /// seen.
  bool may_be_quicker = false;
  bool may_be_slower = false;

  double messages = 0;
  double steady_messages = 0;  // in loops that may settle
  double messages_at_once = 0;
  double mean_size = 0;
  Time computing;  // at least, on the rank that computes longest

  /// What takes the most memory: "the requests and peers of alltoall (linear) on 4,096 ranks".
  std::string largest_need;
  bool grows_as_square = false;  // of the ranks
  /// Another algorithm that needs much less, if there is one, and the memory with that.
  std::string leaner_algorithm;
  Bytes leaner_memory;
  double leaner_seconds = 0;  // for one call

  /// What it was made from; null if nothing was surveyed.
  std::shared_ptr<const Survey> survey;

  /// The share that is done once so many messages have been received and so many pulses counted.
  [[nodiscard]] double share_done(std::int64_t received, std::int64_t pulses) const;
  /// For what is simulated, now that so many messages have been received and so many skipped.
  [[nodiscard]] Forecast after_skipping(std::int64_t received, std::int64_t skipped) const;
};

/// `is_watched` if the run has an observer or faults.
Forecast forecast_from(const Survey& survey, const ClusterParams& cluster, int ranks, int threads,
                       bool is_watched);

/// One for each of `count` runs, on `jobs` threads. If they are many and a sample are all short,
/// the others get the sample's mean time and nothing else.
std::vector<Forecast> forecast_each(std::size_t count, int jobs,
                                    const std::function<Forecast(std::size_t)>& forecast_of);

std::vector<double> seconds_of(const std::vector<Forecast>& forecasts);

}  // namespace weft
