#include "analysis/study/basis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/explain/platform_values.hpp"
#include "input/text.hpp"
#include "models/node/placement.hpp"
#include "platforms/fit_record.hpp"
#include "scenarios/ranges/evidence.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using ValuesByKey = std::map<std::string, ResolvedValue>;

ValuesByKey values_by_key(const Platform& platform) {
  ValuesByKey values;
  for (const ResolvedValue& value : platform.values()) values[value.key] = value;
  return values;
}

bool holds_fitted(const ValuesByKey& values, const std::string& key) {
  const auto found = values.find(key);
  return found != values.end() && found->second.origin.kind == Origin::Kind::calibration &&
         found->second.origin.detail == "fitted";
}

/// The platform's `fitted_to`, in which any entry may be missing.
class CalibrationRecord {
 public:
  explicit CalibrationRecord(const Platform& platform)
      : record_(platform.to_file().find("fitted_to")) {}

  [[nodiscard]] Yaml find(std::string_view key) const {
    return record_.is_map() ? record_.find(key) : Yaml();
  }
  [[nodiscard]] std::vector<Yaml> list(std::string_view key) const {
    return find(key).is_list() ? find(key).items() : std::vector<Yaml>();
  }
  [[nodiscard]] std::vector<Yaml::Entry> map(std::string_view key) const {
    return find(key).is_map() ? find(key).entries() : std::vector<Yaml::Entry>();
  }
  /// Of the runs that were measured; 0 if they do not say.
  [[nodiscard]] std::int64_t most(std::string_view key) const {
    std::int64_t most = 0;
    for (const Yaml& run : list("measurements")) {
      const Yaml count = run.is_map() ? run.find(key) : Yaml();
      if (count) most = std::max(most, parse_integer(count.text(), count.where()));
    }
    return most;
  }

 private:
  Yaml record_;
};

void add_extrapolations(const CalibrationRecord& record, const ValuesByKey& values, int nodes,
                        int per_node, Basis& basis) {
  using Kind = Extrapolation::Kind;
  std::vector<Extrapolation>& ways = basis.extrapolations;
  if (const auto most = record.most("nodes"); most > 0 && nodes > most) {
    ways.push_back({Kind::nodes, std::to_string(nodes), std::to_string(most)});
  }
  if (const auto most = record.most("per_node"); most > 0 && per_node > most) {
    ways.push_back({Kind::ranks_per_node, std::to_string(per_node), std::to_string(most)});
  }
  for (const auto& measured : record.map("hardware")) {
    const auto now = values.find(measured.key);
    if (now == values.end() || same_word(now->second.value.dump_line(), measured.value.dump_line()))
      continue;
    ways.push_back(
        {Kind::hardware, now->second.value.dump_line(), measured.value.dump_line(), measured.key});
  }
}

/// As many of +1 as of -1, in an order that depends on `source` alone.
std::vector<double> signs_for(std::string_view source, int count) {
  std::uint64_t seed = 0;
  for (const char c : source) seed = scramble(seed + static_cast<unsigned char>(c));
  Random random(seed);
  std::vector<double> signs(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < signs.size(); ++i) {
    signs[i] = i % 2 == 0 ? 1 : -1;
    std::swap(signs[i], signs[random.below(i + 1)]);
  }
  return signs;
}

/// For each fitted key, the change in its logarithm in each sample.
std::map<std::string, std::vector<double>> fitted_changes(const CalibrationRecord& record,
                                                          int count) {
  const std::vector<Yaml::Entry> keys = record.map("relative_uncertainty");
  std::map<std::string, std::vector<double>> changes;
  const auto add = [&](const std::string& key, double change, const std::vector<double>& signs) {
    changes[key].resize(signs.size());
    for (std::size_t k = 0; k < signs.size(); ++k) changes[key][k] += signs[k] * change;
  };
  for (const auto& entry : keys) {
    // Without axes the values move one by one.
    const std::string& deviation = entry.value.text();
    add(entry.key, record.find("directions") ? 0 : parse_number(deviation, entry.value.where()),
        signs_for(entry.key + deviation, count));
  }
  for (const Yaml& line : record.list("directions")) {
    const auto words = split_words(line.text());
    if (words.size() != keys.size()) {
      line.refuse(fmt::format("this direction has {} numbers for {} uncertainties; calibrate again",
                              words.size(), keys.size()));
    }
    const std::vector<double> signs = signs_for(line.text(), count);
    for (std::size_t j = 0; j < keys.size(); ++j) {
      add(keys[j].key, parse_number(words[j], line.where()), signs);
    }
  }
  return changes;
}

/// Calibration often knows a sum of times far better than its terms. Moving each in proportion,
/// and not by a factor, keeps such sums as the covariance means them.
double moved_along_axes(const Tunable& tunable, double change) {
  constexpr double least_left = 0.05;
  if (tunable.dimension == Dimension::time) return tunable.value * std::max(least_left, 1 + change);
  if (tunable.dimension == Dimension::rate) return tunable.value / std::max(least_left, 1 - change);
  return tunable.value * std::exp(change);
}

}  // namespace

std::string_view name_of(Basis::Kind kind) {
  constexpr std::array names = {"calibrated", "partly calibrated", "catalogue"};
  return names.at(static_cast<std::size_t>(kind));
}

FitQuality fit_quality_of(const Platform& platform) {
  const Yaml record = platform.to_file().find("fitted_to");
  const Yaml error = record.is_map() ? record.find("median_error") : Yaml();
  return {error ? parse_percent(error.text(), error.where()) / 100 : 0, why_fit_failed(record)};
}

Basis basis_of(const Platform& platform, int per_node) {
  const CalibrationRecord record(platform);
  const ValuesByKey values = values_by_key(platform);
  Basis basis;
  const auto assume = [&](const ResolvedValue& value) {
    if (value.origin.kind != Origin::Kind::assumed) return;
    basis.assumed_keys.push_back(value.key);
    if (std::ranges::count(basis.assumed_parts, value.origin.from) == 0) {
      basis.assumed_parts.push_back(value.origin.from);
    }
  };
  bool any_fitted = false;
  for (const Tunable& tunable : platform.tunables()) {
    const auto value = values.find(tunable.key);
    if (value == values.end()) continue;
    any_fitted = any_fitted || holds_fitted(values, tunable.key);
    assume(value->second);
  }
  for (const auto& [key, value] : values) {
    if (key.starts_with("network.switch.")) assume(value);
  }
  if (!any_fitted || fit_is_outdated(platform.fitted_to())) return basis;

  const auto was_dropped = [&](const Yaml::Entry& entry) {
    const auto value = values.find(entry.key);
    return value == values.end() ||
           !(holds_fitted(values, entry.key) || value->second.origin.kind == Origin::Kind::user);
  };
  const bool lacks_mpi = what_is_calibrated(platform, {2, 1, 2}).other_software;
  basis.kind = lacks_mpi || std::ranges::any_of(record.map("relative_uncertainty"), was_dropped)
                   ? Basis::Kind::partly_calibrated
                   : Basis::Kind::calibrated;
  add_extrapolations(record, values, platform.nodes(), per_node, basis);
  return basis;
}

std::vector<Platform> sample_platforms(const Platform& platform, int count,
                                       double catalogue_uncertainty) {
  const ValuesByKey values = values_by_key(platform);
  const auto changes = fitted_changes(CalibrationRecord(platform), count);
  std::vector<std::vector<FittedValue>> samples(static_cast<std::size_t>(count));
  for (const Tunable& tunable : platform.tunables()) {
    if (tunable.threshold || !values.contains(tunable.key)) continue;
    const auto fitted =
        holds_fitted(values, tunable.key) ? changes.find(tunable.key) : changes.end();
    const auto signs = signs_for(tunable.key + values.at(tunable.key).origin.from, count);
    const double factor = std::min(tunable.spread, 1 + catalogue_uncertainty);
    for (std::size_t k = 0; k < samples.size(); ++k) {
      samples[k].push_back({tunable.key, fitted != changes.end()
                                             ? moved_along_axes(tunable, fitted->second[k])
                                             : tunable.value * std::pow(factor, signs[k])});
    }
  }
  // Calibration never moves a switch's figures, but assumed ones are no surer for that.
  std::vector<std::vector<Setting>> switches(samples.size());
  for (const std::string key : {"network.switch.latency", "network.switch.buffer"}) {
    const auto value = values.find(key);
    if (value == values.end() || value->second.origin.kind != Origin::Kind::assumed) continue;
    const auto signs = signs_for(key + value->second.origin.from, count);
    for (std::size_t k = 0; k < samples.size(); ++k) {
      switches[k].push_back(
          setting_near(key, platform.number(key) * std::pow(1 + catalogue_uncertainty, signs[k])));
    }
  }
  std::vector<Platform> platforms;
  platforms.reserve(samples.size());
  for (std::size_t k = 0; k < samples.size(); ++k)
    platforms.push_back(platform.with(switches[k]).with_fitted(samples[k]));
  return platforms;
}

}  // namespace weft
