#include "analysis/explain/anomalies.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr double least_inversion = 1.03;
constexpr double least_step = 1.06;
/// Less is known of how time should follow a count than a size.
constexpr double least_step_by_count = 1.2;

/// The most that the time at the end of interval `i` can be without a step.
double expected_after(const std::vector<TimedPoint>& curve, std::size_t i) {
  const auto slope = [&](std::size_t from) {
    return (curve[from + 1].time - curve[from].time) / (curve[from + 1].x - curve[from].x);
  };
  const auto [x, time] = curve[i];
  const double in_proportion = time * curve[i + 1].x / std::max(x, 1.0);
  // Curves bend upwards, so a slope from the left alone says nothing.
  if (i + 2 >= curve.size()) return std::max(time, in_proportion);
  const double steepest = std::max({0.0, slope(i + 1), i > 0 ? slope(i - 1) : 0.0});
  return std::clamp(time + steepest * (curve[i + 1].x - x), time, std::max(time, in_proportion));
}

/// A point that stands out from both its neighbours is one anomaly, known by the second.
void add_anomaly(const Anomaly& anomaly, std::vector<Anomaly>& anomalies) {
  if (!anomalies.empty() && anomalies.back().slow == anomaly.slow) anomalies.pop_back();
  anomalies.push_back(anomaly);
}

}  // namespace

std::optional<Anomaly> anomaly_by_size(const std::vector<TimedPoint>& curve, std::size_t i,
                                       double noise) {
  const double fall = curve[i].time / curve[i + 1].time;
  if (fall > least_inversion + 2 * noise) return Anomaly{Question::Kind::inversion, i, i + 1, fall};
  const double rise = curve[i + 1].time / expected_after(curve, i);
  if (rise > least_step + 2 * noise) return Anomaly{Question::Kind::step, i + 1, i, rise};
  return std::nullopt;
}

std::vector<Anomaly> anomalies_by_size(const std::vector<TimedPoint>& curve, double noise) {
  std::vector<Anomaly> anomalies;
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    if (const auto anomaly = anomaly_by_size(curve, i, noise)) add_anomaly(*anomaly, anomalies);
  }
  return anomalies;
}

std::vector<Anomaly> anomalies_by_count(const std::vector<TimedPoint>& curve) {
  const auto stride = [&](std::size_t i) { return std::log(curve[i + 1].x / curve[i].x); };
  const auto change = [&](std::size_t i) { return std::log(curve[i + 1].time / curve[i].time); };
  const auto power = [&](std::size_t i) { return change(i) / stride(i); };
  std::vector<Anomaly> anomalies;
  for (std::size_t i = 0; curve.size() > 2 && i + 1 < curve.size(); ++i) {
    // Beyond either end, anything from falling to rising in proportion is taken as normal.
    const bool first = i == 0;
    const bool last = i + 2 == curve.size();
    const double highest = std::max({0.0, first ? 1 : power(i - 1), last ? 1 : power(i + 1)});
    const double lowest = std::min({0.0, first ? -1 : power(i - 1), last ? -1 : power(i + 1)});
    const double rise = std::exp(change(i) - highest * stride(i));
    const double fall = std::exp(lowest * stride(i) - change(i));
    if (rise > least_step_by_count) {
      add_anomaly({Question::Kind::step, i + 1, i, rise}, anomalies);
    } else if (fall > least_step_by_count) {
      const bool comes_back = !anomalies.empty() && anomalies.back().slow == i;
      add_anomaly({comes_back ? Question::Kind::dip : Question::Kind::step, i, i + 1, fall},
                  anomalies);
    }
  }
  return anomalies;
}

}  // namespace weft
