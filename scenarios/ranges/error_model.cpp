#include "scenarios/ranges/error_model.hpp"

#include <algorithm>
#include <cmath>

#include "sim/error.hpp"

namespace weft {
namespace {

using Run = const Circumstances&;

double doublings_past(double value, double known) {
  return value > known ? std::log2(value / known) : 0;
}

double bytes_in(Bytes size) {
  return static_cast<double>(std::max<std::int64_t>(1, size.count()));
}

/// From 0 for short messages to 1 for those that only the rates matter to.
double length_of(Run run) {
  return bytes_in(run.size) / bytes_in(run.size + 64_KiB);
}

/// The mean over the two paths, by their use.
template <class Figure>
double over_paths(Run run, Figure figure) {
  return run.network * figure(run.calibrated.network) +
         (1 - run.network) * figure(run.calibrated.node);
}

double unfitted(const PathEvidence& path) {
  return path.fitted ? 0 : 1;
}

double sizes_beyond(Run run) {
  return over_paths(run, [&](const PathEvidence& path) {
    if (!path.fitted) return 0.0;
    // No cost differs much among the shortest messages.
    const double size = bytes_in(run.size);
    const double beyond = doublings_past(size, bytes_in(path.largest)) +
                          doublings_past(bytes_in(path.smallest), std::max(size, 64.0));
    return std::min(1.0, beyond / 4);
  });
}

double is_not_among(const std::vector<std::string_view>& names, std::string_view name) {
  return std::ranges::count(names, name) == 0 ? 1 : 0;
}

Leeway error_of(std::string_view source) {
  const auto& sources = error_record().sources;
  const auto found =
      std::ranges::find_if(sources, [&](const auto& one) { return one.first == source; });
  invariant(found != sources.end(), "the record has every source; run scripts/error-record");
  return found->second;
}

/// NCCL's errors are set by eye from the cases in validation/gpu, which are too few to fit them to.
Leeway error_on_gpus(Run run) {
  // A GPU's links are so quick that costs other than rates matter up to many megabytes.
  const double shortness = bytes_in(32_MiB) / bytes_in(run.size + 32_MiB);
  const bool has_network = run.nodes > 1;
  const PathEvidence& path = has_network ? run.calibrated.network : run.calibrated.node;
  const double is_guessed = !path.fitted ? 1 : path.changed ? 0.25 : 0;
  const double further = std::min(4.0, doublings_past(run.nodes, run.calibrated.nodes)) / 4;
  const auto squared = [&](double of_long, double of_short) {
    return std::pow(std::lerp(of_long, of_short, shortness), 2);
  };
  const double common = run.doubt * run.doubt + (run.computes ? 0.2 * 0.2 : 0) +
                        (run.crosses_switches ? 0.1 * 0.1 : 0) + further * squared(0.05, 0.15);
  return {std::sqrt(common + (has_network ? squared(0.1, 0.25) : squared(0.06, 0.15)) +
                    is_guessed * squared(0.08, 0.2)),
          std::sqrt(common + (has_network ? squared(0.28, 0.52) : squared(0.1, 0.2)) +
                    is_guessed * squared(0.15, 0.4))};
}

}  // namespace

const std::vector<ErrorSource>& error_sources() {
  static const std::vector<ErrorSource> sources = {
      {"any", [](Run) { return 1.0; }},
      {"short_messages", [](Run run) { return 1 - length_of(run); }},
      {"many_pairs", [](Run run) { return run.ranks > 2 ? 1 - run.collective : 0; }},
      {"collective", [](Run run) { return run.collective; }},
      {"library_choice", [](Run run) { return run.ranks > 2 ? run.collective - run.forced : 0; }},
      {"assumed_rules", [](Run run) { return run.ranks > 2 ? run.assumed : 0; }},
      {"unfitted_network_short",
       [](Run run) {
         return run.network * unfitted(run.calibrated.network) * (1 - length_of(run));
       }},
      {"unfitted_network_long",
       [](Run run) { return run.network * unfitted(run.calibrated.network) * length_of(run); }},
      {"unfitted_node", [](Run run) { return (1 - run.network) * unfitted(run.calibrated.node); }},
      {"generic_processor",
       [](Run run) {
         return run.generic_processor ? (1 - run.network) * unfitted(run.calibrated.node) : 0;
       }},
      {"what_if",
       [](Run run) {
         return over_paths(
             run, [](const PathEvidence& path) { return path.fitted && path.changed ? 1.0 : 0.0; });
       }},
      {"full_nodes", [](Run run) { return run.ranks > 2 && run.per_node > 1 ? run.fullness : 0; }},
      {"more_nodes", [](Run run) { return doublings_past(run.nodes, run.calibrated.nodes); }},
      {"more_per_node",
       [](Run run) {
         return run.ranks > 2 ? doublings_past(run.per_node, run.calibrated.per_node) : 0;
       }},
      {"other_sizes", sizes_beyond},

      {"larger_job",
       [](Run run) {
         return std::max(doublings_past(run.nodes, error_record().nodes),
                         doublings_past(run.ranks, error_record().ranks));
       },
       "a job this large"},
      {"between_switches", [](Run run) { return run.crosses_switches ? 1.0 : 0.0; },
       "traffic between switches"},
      {"other_fabric",
       [](Run run) { return run.network * is_not_among(error_record().transports, run.transport); },
       "this fabric"},
      {"other_library",
       [](Run run) {
         // A fit stands in for the library's costs, but not for its collectives.
         return is_not_among(error_record().libraries, run.library) *
                std::max(run.collective, over_paths(run, unfitted));
       },
       "this library"},
      {"application", [](Run run) { return run.computes ? 1.0 : 0.0; }, "computing between calls"},
      {"disturbed", [](Run run) { return run.is_disturbed ? 1.0 : 0.0; },
       "ranks that share cores or run threads"},
  };
  return sources;
}

std::vector<std::string_view> extrapolations_of(const Circumstances& run) {
  constexpr double worth_naming = 0.1;
  std::vector<std::string_view> ways;
  if (run.on_gpus) {
    if (run.nodes > 128) ways.emplace_back("a job this large");
    if (run.crosses_switches) ways.emplace_back("a known layout of switches");
    if (run.computes) ways.emplace_back("computing between calls");
    return ways;
  }
  if (!run.communicates && run.follows_processor) ways.emplace_back("computing");
  for (const ErrorSource& source : error_sources()) {
    if (!source.beyond_record.empty() && run.communicates && source.weight(run) > worth_naming)
      ways.push_back(source.name == "other_library" && !run.uses_mpi ? "a tool without MPI"
                                                                     : source.beyond_record);
  }
  return ways;
}

Leeway model_error(const Circumstances& run) {
  Leeway squares{run.doubt * run.doubt, run.doubt * run.doubt};
  for (const ErrorSource& source : error_sources()) {
    const double weight = source.weight(run);
    const auto [quicker, slower] = error_of(source.name);
    squares.quicker += weight * quicker * quicker;
    squares.slower += weight * slower * slower;
  }
  const Leeway own = run.on_gpus ? error_on_gpus(run)
                                 : Leeway{std::sqrt(squares.quicker), std::sqrt(squares.slower)};
  // Four errors in five are within about twice the median one.
  const double of_fit = 2 * std::log1p(run.calibrated.fit_error);
  return {std::max(own.quicker, of_fit), std::max(own.slower, of_fit)};
}

double computing_error(const Circumstances& run) {
  // Assumed: no measured case has computing.
  constexpr double of_a_processor = 0.26;
  return std::hypot(run.doubt, run.follows_processor ? of_a_processor : 0);
}

double least_factor(const Circumstances& run, Time time, Bytes bytes) {
  const double on_links = static_cast<double>(bytes.count()) / run.most_bytes_a_second;
  if (time <= run.computing || on_links > time.in_seconds()) return 0;
  return std::max(0.0, on_links - run.computing.in_seconds()) / (time - run.computing).in_seconds();
}

Range communication_factors(const Circumstances& run, Time time, Bytes bytes) {
  const Leeway error = model_error(run);
  return {std::max(std::exp(-error.quicker), least_factor(run, time, bytes)),
          std::exp(error.slower)};
}

double stretched(const Circumstances& run, double time, double computing, double factor) {
  if (time <= computing) return time;
  const double in_turn = computing + (time - computing) * factor;
  return factor > 1 ? std::max(in_turn, time * run.link_load * factor) : in_turn;
}

double range_end(const Circumstances& run, double time, double computing, double factor) {
  const double error = factor > 1 ? computing_error(run) : -computing_error(run);
  return stretched(run, time, computing, factor) + std::min(time, computing) * std::expm1(error);
}

Range time_range(const Circumstances& run, Time time, const Range& factors) {
  const double seconds = time.in_seconds();
  const double computing = run.computing.in_seconds();
  return {std::min(seconds, range_end(run, seconds, computing, factors.low)),
          std::max(seconds, range_end(run, seconds, computing, factors.high))};
}

}  // namespace weft
