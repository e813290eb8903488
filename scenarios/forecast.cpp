#include "scenarios/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/job.hpp"
#include "scenarios/survey.hpp"
#include "sim/parallel.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// What the simulator spends, as measured by scripts/forecast-costs on the machine of
/// docs/speed.md. Run that again after any change to its speed or memory.
namespace cost {

// In seconds.
constexpr double run = 3e-4;
constexpr double thread = 8e-7;
constexpr double call = 4e-8;
constexpr double message_in_node = 3.7e-7;
constexpr double message = 2.9e-7;
constexpr double byte_in_node = 3.8e-11;
constexpr double hop = 9e-8;
constexpr double hop_in_kernel = 3.3e-7;
constexpr double pulse = 4096 * 1e-7;
/// A job outgrows the processor's caches: this much is added for each tenfold of its memory.
constexpr double tenfold = 2.6;

// In bytes.
constexpr double program = 16e6;
constexpr double thread_state = 1100;
constexpr double peer = 110;
constexpr double packed_peer = 12;
constexpr double peer_in_kernel = 700;
constexpr double open_request = 210;
// Below what any job was seen to take, since runs are refused on these.
constexpr double least_thread_state = 450;
constexpr double least_peer = 6;
/// A receive, a message and a connection. Ranks that enter one by one were seen to take 760.
constexpr double least_waiting_pair = 400;

}  // namespace cost

Bytes as_bytes(double count) {
  return Bytes(std::llround(std::min(count, 1e18)));
}

double seconds_for(const RankLoad& load, const ClusterParams& cluster, int ranks, int threads,
                   Bytes memory) {
  const double hop = cluster.transport->in_kernel ? cost::hop_in_kernel : cost::hop;
  const double of_a_rank = threads * cost::thread + load.calls * cost::call +
                           (load.messages - load.network_messages) * cost::message_in_node +
                           load.network_messages * cost::message +
                           load.queued_bytes * cost::byte_in_node + load.hops * hop;
  const double tenfolds = std::log10(static_cast<double>(memory.count()) / cost::program);
  return (cost::run + ranks * of_a_rank) * (1 + cost::tenfold * tenfolds);
}

/// If some ranks each post a receive and a send for all the others, then when half have done so,
/// each of those waits for each of the rest, and has a message for it.
double waiting_pairs(const Survey& survey) {
  const double members = survey.widest.members;
  const bool posts_all =
      survey.widest.load.open >= 2 * (members - 1) && survey.least_peers >= members - 1;
  const double width = std::max(posts_all ? members : 0, survey.least_exchange);
  return width * width / 4;
}

}  // namespace

Forecast forecast_from(const Survey& survey, const ClusterParams& cluster, int ranks, int threads,
                       bool is_watched) {
  const RankLoad& mean = survey.mean;
  const double peer = cluster.transport->in_kernel ? cost::peer_in_kernel : cost::peer;
  const auto held = [&](const RankLoad& load) {
    // Without a shared receive queue, an idle connection owes credits and is not packed.
    const bool packs = !cluster.transport->in_kernel && cluster.verbs.srq > 0 && !is_watched;
    const double roomy = static_cast<double>(JobOptions().roomy_connections) / ranks;
    const double packed = packs ? std::max(0.0, load.peers - std::max(roomy, load.open)) : 0;
    return ranks * ((load.peers - packed) * peer + packed * cost::packed_peer +
                    load.open * cost::open_request);
  };
  const double state = 1.0 * ranks * threads * cost::thread_state;
  const double memory = cost::program + state + held(mean);
  Forecast forecast{
      .ranks = ranks,
      .seconds = survey.faulty ? 0 : seconds_for(mean, cluster, ranks, threads, as_bytes(memory)),
      .memory = as_bytes(memory),
      .least_memory = as_bytes(
          ranks * (threads * cost::least_thread_state + survey.least_peers * cost::least_peer) +
          waiting_pairs(survey) * cost::least_waiting_pair),
      // An observer must hear every iteration of a loop that has settled.
      .may_be_quicker = survey.repeats && !(is_watched && mean.steady_messages > 0),
      .may_be_slower = survey.partial,
      .messages = ranks * mean.messages,
      .steady_messages = ranks * mean.steady_messages,
      .messages_at_once = ranks * std::max(1.0, mean.open / 2),
      .mean_size = mean.messages > 0 ? mean.bytes / mean.messages : 0,
      .computing = Time::seconds(std::min(survey.computing, Time::limit().in_seconds() / 2))};

  const WidestCollective& widest = survey.widest;
  if (state > held(mean)) {
    forecast.largest_need = "the ranks themselves";
  } else if (2 * held(widest.load) > held(mean)) {
    forecast.largest_need = fmt::format("the peers and open requests of {} on {} ranks",
                                        widest.name, with_commas(widest.members));
    if (!widest.leanest.empty() && held(widest.load) > 2 * held(widest.leanest_load)) {
      forecast.leaner_algorithm = widest.leanest;
      forecast.leaner_memory = as_bytes(cost::program + state + held(widest.leanest_load) +
                                        std::max(0.0, held(mean) - held(widest.load)));
      forecast.leaner_seconds =
          seconds_for(widest.leanest_load, cluster, ranks, threads, forecast.leaner_memory);
    }
  } else {
    forecast.largest_need = fmt::format("the average rank's {} peers and {} open requests",
                                        with_commas(as_bytes(mean.peers).count()),
                                        with_commas(as_bytes(mean.open).count()));
  }
  forecast.grows_as_square = mean.peers > 0.9 * ranks && held(mean) > 10 * state;
  return forecast;
}

/// Long messages that set out together arrive together, and until then only the events show work.
/// They also show where many short messages come before a few that are nearly all the work.
double Forecast::share_done(std::int64_t received, std::int64_t pulses) const {
  constexpr double worst_error = 20;
  const double arrived = static_cast<double>(received) / messages;
  const double under_way = 0.9 * std::min(messages_at_once / messages, std::max(0.0, 1 - arrived));
  const double by_events = static_cast<double>(pulses) * cost::pulse / seconds;
  return std::min(std::clamp(by_events, arrived, arrived + under_way), worst_error * by_events);
}

Forecast Forecast::after_skipping(std::int64_t received, std::int64_t skipped) const {
  // A smaller remainder of the loops may be only the error of counting on a sample of ranks.
  constexpr double sampling_error = 0.25;
  const double in_loops = steady_messages - static_cast<double>(skipped);
  Forecast rest = *this;
  rest.messages =
      messages - steady_messages +
      (in_loops > sampling_error * steady_messages ? in_loops : static_cast<double>(received));
  rest.seconds *= rest.messages / messages;
  return rest;
}

std::vector<Forecast> forecast_each(std::size_t count, int jobs,
                                    const std::function<Forecast(std::size_t)>& forecast_of) {
  const std::size_t sampled = std::clamp<std::size_t>(count / 8, 3, 32);
  constexpr double short_run = 0.02;
  // One from each stretch, with the first and last points, which have a sweep's extreme values.
  const auto place_of = [&](std::size_t k) {
    const std::size_t stretch = count / sampled;
    return k == 0 ? 0 : k + 1 == sampled ? count - 1 : k * stretch + scramble(k) % stretch;
  };
  std::vector<Forecast> forecasts(count);
  if (count > 4 * sampled) {
    std::vector<Forecast> sample(sampled);
    parallel_for(sampled, jobs, [&](std::size_t k) { sample[k] = forecast_of(place_of(k)); });
    double mean = 0;
    for (const Forecast& one : sample) mean += one.seconds / static_cast<double>(sampled);
    if (std::ranges::max(seconds_of(sample)) < short_run) return {count, {.seconds = mean}};
    for (std::size_t k = 0; k < sampled; ++k) forecasts[place_of(k)] = std::move(sample[k]);
  }
  parallel_for(count, jobs, [&](std::size_t i) {
    if (forecasts[i].ranks == 0) forecasts[i] = forecast_of(i);
  });
  return forecasts;
}

std::vector<double> seconds_of(const std::vector<Forecast>& forecasts) {
  std::vector<double> seconds(forecasts.size());
  std::ranges::transform(forecasts, seconds.begin(), &Forecast::seconds);
  return seconds;
}

}  // namespace weft
