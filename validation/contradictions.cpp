#include "validation/contradictions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"

namespace weft {
namespace {

/// From here up, the time goes in moving bytes.
constexpr Bytes plateau_size = 256_KiB;
/// Likewise in a stream, where latencies overlap.
constexpr Bytes stream_size = 64_KiB;
/// Up to here, it goes in latency.
constexpr Bytes latency_size = 64_B;
constexpr int most_ranks_compared = 16;

// As differences of log time.
constexpr double measurement_error = 0.02;
constexpr double well_short = 0.3;
constexpr double far_too_quick = 0.8;

/// One point of a measurement, to be held against platforms.
struct Witness {
  const Measurement& measurement;
  MeasuredPoint point;

  /// log(predicted time / measured time); nothing if the platform cannot run it.
  [[nodiscard]] std::optional<double> excess(const Platform& platform,
                                             const JobShape& shape) const {
    try {
      return measurement.slowdown(
          measurement.benchmark.predict(platform, shape, point.size, measurement.parameters),
          point.value);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
  [[nodiscard]] std::optional<double> excess(const Platform& platform) const {
    return excess(platform, measurement.shape);
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{}: {} shows {:g} {} at {}", measurement.where.text(), measurement.label(),
                       point.value, measurement.benchmark.unit(), to_text(point.size));
  }
};

/// The excess with every cost far below what is plausible, which leaves the link and the bus.
double least_excess(const Witness& witness, Platform platform, double excess) {
  for (const Tunable& tunable : platform.tunables()) {
    if (tunable.threshold) continue;
    const double reach = std::pow(tunable.spread, 4);
    for (const double factor : {1 / reach, reach}) {
      if (tunable.dimension == (factor > 1 ? Dimension::time : Dimension::rate)) continue;
      const double value = std::clamp(tunable.value * factor, tunable.min, tunable.max);
      try {
        const Platform trial = platform.with_fitted({{tunable.key, value}});
        // A tie is taken too: it may be one of two bottlenecks.
        if (const auto left = witness.excess(trial); left && *left <= excess) {
          platform = trial;
          excess = *left;
        }
      } catch (const InputError&) {
        continue;  // the value does not go with the others
      }
      if (excess < measurement_error) return excess;
    }
  }
  return excess;
}

std::string hardware_text(const Platform& platform) {
  return fmt::format("the stated link ({}) and bus ({})",
                     to_text(platform.params().fabric.link_rate),
                     to_text(platform.params().host.bus.rate));
}

std::optional<std::string> too_fast(const Witness& plateau, const Platform& platform,
                                    double excess) {
  if (excess < measurement_error || least_excess(plateau, platform, excess) < measurement_error)
    return {};
  return fmt::format(
      "{}, which is faster than {} can carry; check network.link, nodes.bus and the "
      "number of adapters, and that the ranks were on different nodes",
      plateau.text(), hardware_text(platform));
}

std::string too_slow(const Witness& plateau, const Platform& platform, double excess) {
  return fmt::format(
      "{}, which is {:.0f}% of the rate expected of {}; find the cause before fitting, which "
      "would hide it",
      plateau.text(), 100 * std::exp(excess), hardware_text(platform));
}

std::optional<std::string> on_one_node(const Measurement& measurement, const Platform& platform) {
  const Witness latency{measurement, measurement.points.front()};
  if (measurement.is_rate() || latency.point.size > latency_size) return {};
  const double apart = latency.excess(platform).value_or(0);
  if (apart < far_too_quick) return {};
  const int ranks = measurement.shape.ranks;
  if (std::abs(latency.excess(platform, {1, ranks, ranks}).value_or(apart)) >= apart) return {};
  return fmt::format(
      "{}, which looks like shared memory and not the network; if the ranks were on "
      "one node, say so with --nodes 1, or 'nodes: 1' in a case",
      latency.text());
}

}  // namespace

std::string objection_to(const Labels& facts, const Platform& platform) {
  if (const auto failure = facts.find("failure"); failure != facts.end())
    return "nccl-tests " + failure->second + "; find out why, and run it again";
  const auto logged = facts.find("gpu");
  const Yaml own = platform.value("nodes.gpus.model").value;
  if (logged == facts.end() || !own || find_builtin(own.text(), {"gpu"}) == nullptr) return "";
  // A GPU that the catalogue lacks may well be described by one that it has.
  const auto family = [](std::string_view part) { return lowercase(split(part, '-').front()); };
  for (const std::string_view word : split_words(logged->second)) {
    const bool is_known = std::ranges::any_of(builtins(), [&](const Builtin& part) {
      return part.kind == "gpu" && family(part.name) == family(word);
    });
    if (!is_known || family(word) == family(own.text())) continue;
    return fmt::format("it ran on {}, and the platform has {}; check nodes.gpus.model",
                       in_quotes(logged->second), own.text());
  }
  return "";
}

std::vector<std::string> contradictions(const Platform& platform,
                                        const std::vector<Measurement>& measurements) {
  std::vector<std::string> warnings;
  std::optional<std::pair<Witness, double>> slow;
  bool reaches_plateau = false;
  for (const Measurement& measurement : measurements) {
    if (const std::string why = objection_to(measurement.facts, platform); !why.empty())
      warnings.push_back(measurement.where.text() + ": " + why);
    if (measurement.shape.nodes < 2 || measurement.shape.ranks > most_ranks_compared ||
        measurement.is_collective() || !measurement.settings.empty()) {
      continue;
    }
    if (auto warning = on_one_node(measurement, platform)) warnings.push_back(std::move(*warning));
    const Witness plateau{measurement, measurement.points.back()};
    // Pairs that take turns on a link can each beat their share of it.
    const bool shares_link = measurement.shape.per_node > 1 && !measurement.is_rate();
    if (plateau.point.size < (measurement.is_rate() ? stream_size : plateau_size) || shares_link)
      continue;
    const double excess = plateau.excess(platform).value_or(0);
    if (auto warning = too_fast(plateau, platform, excess)) warnings.push_back(std::move(*warning));
    // One curve that reaches the plateau clears the hardware, whatever holds the others back.
    reaches_plateau |= excess > -well_short;
    if (!slow || excess > slow->second) slow.emplace(plateau, excess);
  }
  if (slow && !reaches_plateau) warnings.push_back(too_slow(slow->first, platform, slow->second));
  return warnings;
}

}  // namespace weft
