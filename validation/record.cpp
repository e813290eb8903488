#include "validation/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "input/text.hpp"
#include "platforms/fit_record.hpp"
#include "scenarios/cores.hpp"
#include "scenarios/ranges/evidence.hpp"
#include "scenarios/scenario.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// Shorter axes of the covariance are left out of the record.
constexpr double shortest_axis = 0.002;

template <class... Values>
Yaml formatted(fmt::format_string<Values...> format, Values&&... values) {
  return Yaml::scalar(fmt::format(format, std::forward<Values>(values)...));
}

std::string digest_of(const Measurement& measurement) {
  std::uint64_t digest = 0;
  for (const MeasuredPoint& point : measurement.points) {
    digest = scramble(digest + static_cast<std::uint64_t>(point.size.count()));
    digest = scramble(digest + std::bit_cast<std::uint32_t>(static_cast<float>(point.value)));
  }
  return fmt::format("{:08x}", digest >> 32);
}

Yaml measurement_record(const Score& score, const Platform& platform) {
  const Measurement& measurement = score.measurement;
  std::vector<Yaml::Entry> entries{
      {"run", Yaml::scalar(measurement.label())},
      {"nodes", formatted("{}", measurement.shape.nodes)},
      {"per_node", formatted("{}", measurement.shape.per_node)},
      {"sizes", formatted("{} from {} to {}", measurement.points.size(),
                          to_text(measurement.points.front().size),
                          to_text(measurement.points.back().size))},
      {"repeats", formatted("{}", measurement.runs)},
      {"median_error", formatted("{:.1f}%", 100 * summarise(score.errors()).median)},
      {"digest", Yaml::scalar(digest_of(measurement))},
  };
  if (measurement.shape.nodes == 1 && !measurement.benchmark.uses_gpus()) {
    const Platform as_run = platform.with(measurement.settings).for_job(measurement.shape.ranks);
    entries.insert(entries.begin() + 3,
                   {{"sockets", formatted("{}", sockets_used(as_run, measurement.shape))},
                    {"path", formatted("{}", node_path_of(as_run))}});
  }
  if (!measurement.benchmark.uses_mpi()) {
    const Platform as_run =
        measurement.benchmark.scenario().view_of(platform.with(measurement.settings));
    entries.insert(entries.begin() + 1, {"layer", Yaml::scalar(layer_name(as_run))});
  }
  if (measurement.benchmark.uses_gpus())
    entries.insert(entries.begin() + 1, {"layer", Yaml::scalar("nccl")});
  if (!measurement.shape.cores.empty())
    entries.insert(entries.begin() + 3, {"cores", core_list(measurement.shape.cores)});
  return Yaml::map(std::move(entries));
}

/// So that a study can tell when a candidate has other hardware than was measured.
Yaml hardware_record(const Platform& platform) {
  const std::vector<std::string_view> keys = {"nodes.processor",   "nodes.bus",
                                              "network.transport", "network.link",
                                              "network.adapters",  "network.ports"};
  std::vector<Yaml::Entry> entries;
  for (const ResolvedValue& value : platform.values()) {
    if (std::ranges::count(keys, value.key) > 0) entries.push_back({value.key, value.value});
  }
  return Yaml::map(std::move(entries));
}

/// Each as one line of numbers, in the order of the uncertainties.
Yaml directions_record(const Calibration& calibration) {
  std::vector<Yaml> lines;
  for (const std::vector<double>& direction : calibration.directions) {
    if (std::ranges::max(direction) < shortest_axis) continue;
    std::vector<std::string> changes;
    for (std::size_t j = 0; j < direction.size(); ++j) {
      // Adding zero turns -0 into 0.
      const double change = std::round(direction[j] * 1000) / 1000 + 0.0;
      if (calibration.estimates[j].varies()) changes.push_back(fmt::format("{}", change));
    }
    lines.push_back(Yaml::scalar(join(views_of(changes), " ")));
  }
  return Yaml::list(std::move(lines));
}

}  // namespace

Yaml calibration_record(const Calibration& calibration, const std::vector<Score>& scores,
                        const std::string& source) {
  std::vector<Yaml> measurements(scores.size());
  std::ranges::transform(scores, measurements.begin(), [&](const Score& score) {
    return measurement_record(score, calibration.platform);
  });
  std::vector<Yaml::Entry> uncertainties;
  std::vector<Yaml::Entry> thresholds;
  std::vector<Yaml> unmeasured;
  std::vector<Yaml> on_bound;
  for (const Estimate& estimate : calibration.estimates) {
    const std::string& key = estimate.prior.key;
    if (estimate.on_bound) on_bound.push_back(Yaml::scalar(key));
    if (estimate.varies()) {
      uncertainties.push_back({key, formatted("{:.3f}", estimate.uncertainty() / estimate.value)});
    } else if (estimate.evidence == Evidence::none) {
      unmeasured.push_back(Yaml::scalar(key));
    } else {
      thresholds.push_back({key, Yaml::scalar(bracket_text(estimate))});
    }
  }
  const ErrorSummary errors = summarise(scores, ErrorClass::fit).value_or(ErrorSummary{});
  const Yaml earlier = earlier_record(calibration.platform, measurements);
  std::vector<Yaml::Entry> record({
      {"source", Yaml::scalar(source)},
      {"model_revision", formatted("{}", model_revision)},
      {"median_error", formatted("{:.1f}%", 100 * errors.median)},
      {"upper_quartile_error", formatted("{:.1f}%", 100 * errors.upper_quartile)},
      {"measurements", Yaml::list(std::move(measurements))},
      {"hardware", hardware_record(calibration.platform)},
      {"thresholds", Yaml::map(std::move(thresholds))},
      {"not_measured", Yaml::list(std::move(unmeasured))},
      {"at_bound", Yaml::list(std::move(on_bound))},
      {"relative_uncertainty", Yaml::map(std::move(uncertainties))},
      {"directions", directions_record(calibration)},
  });
  if (earlier) record.push_back({"earlier", earlier});
  return Yaml::map(std::move(record));
}

bool was_fitted_to(const Yaml& record, const Measurement& measurement) {
  if (!record.is_map() || !record.find("measurements").is_list()) return false;
  const std::string digest = digest_of(measurement);
  return std::ranges::any_of(record.find("measurements").items(), [&](const Yaml& entry) {
    return entry.is_map() && entry.find("digest").is_scalar() &&
           entry.find("digest").text() == digest;
  });
}

std::string bracket_text(const Estimate& estimate) {
  const auto& below = estimate.size_below;
  const auto& above = estimate.size_above;
  if (below && above) {
    const auto [low, high] = std::minmax(*below, *above);
    if (low == high) return "at about " + to_text(low);
    return fmt::format("between {} and {}", to_text(low), to_text(high));
  }
  if (below) return "above " + to_text(*below);
  return above ? "below " + to_text(*above) : "";
}

}  // namespace weft
