#include "analysis/explain/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/explain/platform_values.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

/// Two runs closer than this are the same.
constexpr double least_difference = 1.001;

double x_of(const ProfiledRun& profiled, const std::string& key) {
  return number_in(profiled.result(), key).value_or(0);
}

std::optional<Question> first_hang(const Slice& slice, const ProfiledRuns& runs) {
  const auto hung = [&](std::size_t run) { return runs[run].figure.hung; };
  const auto change = std::ranges::adjacent_find(slice.runs, std::not_equal_to(), hung);
  if (change == slice.runs.end()) return std::nullopt;
  const bool first_hangs = hung(change[0]);
  return Question{.kind = Question::Kind::hang,
                  .key = slice.key,
                  .slow = change[first_hangs ? 0 : 1],
                  .reference = change[first_hangs ? 1 : 0],
                  .excess = HUGE_VAL};
}

/// The step or inversion between two sizes, if there is one.
std::optional<Question> anomaly_between(const ExperimentRunner& runner, const Slice& slice,
                                        const ProfiledRuns& pair) {
  std::vector<TimedPoint> curve;
  std::vector<Figure> figures;
  for (const std::size_t run : slice.runs) {
    const double size = x_of(pair[run], slice.key);
    curve.push_back({size, time_at(pair[run].figure, size)});
    figures.push_back(pair[run].figure);
  }
  std::size_t first = 0;
  if (curve[1].time > curve[0].time) {
    const std::array beyond = {std::floor(curve[0].x * 0.875), std::ceil(curve[1].x * 1.125)};
    const auto at = [&](std::size_t side) {
      const Setting size = setting_of(slice.key, fmt::format("{:.0f}", beyond.at(side)));
      return pair[slice.runs[side]].subject.with({size});
    };
    const auto repeats = runner.repeat({at(0), at(1)});
    if (const auto& above = repeats[1]; above && !above->figure.hung)
      curve.push_back({beyond[1], time_at(above->figure, beyond[1])});
    if (const auto& below = repeats[0]; below && !below->figure.hung && beyond[0] > 0) {
      curve.insert(curve.begin(), {beyond[0], time_at(below->figure, beyond[0])});
      first = 1;
    }
  }
  std::optional<Anomaly> anomaly = anomaly_by_size(curve, first);
  if (!anomaly) return std::nullopt;
  anomaly->slow -= first;
  anomaly->reference -= first;
  return question_of(*anomaly, slice, true, figures);
}

/// A longer message should take no less time than a shorter one, and no more for each byte.
std::optional<Question> drift_by_size(Slice slice, const ProfiledRuns& runs) {
  std::erase_if(slice.runs, [&](std::size_t run) { return x_of(runs[run], slice.key) <= 0; });
  std::vector<Figure> figures;
  std::vector<TimedPoint> curve;
  Anomaly widest{.excess = least_gap};
  std::size_t slowest = 0;
  std::size_t thriftiest = 0;
  const auto per_byte = [&](std::size_t i) { return curve[i].time / curve[i].x; };
  for (std::size_t i = 0; i < slice.runs.size(); ++i) {
    const ProfiledRun& profiled = runs[slice.runs[i]];
    const double size = x_of(profiled, slice.key);
    figures.push_back(profiled.figure);
    curve.push_back({size, time_at(profiled.figure, size)});
    if (curve[i].time > curve[slowest].time) slowest = i;
    if (per_byte(i) < per_byte(thriftiest)) thriftiest = i;
    if (const double fall = curve[slowest].time / curve[i].time; fall > widest.excess)
      widest = {Question::Kind::inversion, slowest, i, fall};
    if (const double rise = per_byte(i) / per_byte(thriftiest); rise > widest.excess)
      widest = {Question::Kind::step, i, thriftiest, rise};
  }
  if (widest.slow == widest.reference) return std::nullopt;
  return question_of(widest, slice, true, figures);
}

/// Whether the slice's key is the length of the messages.
bool is_by_size(const Slice& slice, const ProfiledRuns& runs) {
  const ProfiledRun& first = runs[slice.runs.front()];
  if (!first.subject.scenario.definition().is_parameter(slice.key)) return false;
  if (slice.key == "size") return true;
  return std::ranges::all_of(slice.runs, [&](std::size_t run) {
    const Bytes size(static_cast<std::int64_t>(x_of(runs[run], slice.key)));
    const Breakdown& breakdown = runs[run].breakdown;
    return breakdown.largest_message(false) == size || breakdown.largest_message(true) == size;
  });
}

}  // namespace

std::vector<Slice> slices_of(const ProfiledRuns& runs) {
  std::vector<Slice> slices;
  for (const Setting& axis : runs.front().subject.point.swept) {
    std::map<std::string, std::size_t> index_of;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      Point rest{.swept = runs[run].subject.point.swept};
      std::erase_if(rest.swept, [&](const Setting& one) { return one.key == axis.key; });
      const auto [entry, is_new] = index_of.try_emplace(rest.text(), slices.size());
      if (is_new) slices.push_back({axis.key, entry->first});
      Slice& slice = slices[entry->second];
      slice.runs.push_back(run);
      slice.named = slice.named || !number_in(runs[run].result(), axis.key);
    }
  }
  for (Slice& slice : slices) {
    if (slice.named) continue;
    const auto x = [&](std::size_t run) { return x_of(runs[run], slice.key); };
    std::ranges::stable_sort(slice.runs, {}, x);
    const auto same = [&](std::size_t a, std::size_t b) { return x(a) == x(b); };
    slice.runs.erase(std::unique(slice.runs.begin(), slice.runs.end(), same), slice.runs.end());
  }
  std::erase_if(slices, [](const Slice& slice) { return slice.runs.size() < 2; });
  return slices;
}

double time_at(const Figure& figure, double size) {
  const auto unit = find_unit(figure.unit);
  const bool counts_bytes = unit && unit->dimension == Dimension::rate;
  return figure.cost() * (counts_bytes ? size : 1);
}

Question question_of(const Anomaly& anomaly, const Slice& slice, bool by_size,
                     const std::vector<Figure>& figures) {
  const Figure& slow = figures[anomaly.slow];
  const bool rate_falls = slow.is_rate && slow.cost() > figures[anomaly.reference].cost();
  const bool dips = anomaly.kind == Question::Kind::step && by_size && rate_falls;
  return {dips ? Question::Kind::dip : anomaly.kind,
          slice.key,
          slice.runs[anomaly.slow],
          slice.runs[anomaly.reference],
          anomaly.excess,
          by_size};
}

std::vector<Question> questions_in(const Slice& slice, const ProfiledRuns& runs) {
  std::vector<Question> questions;
  if (const auto hang = first_hang(slice, runs)) questions.push_back(*hang);
  if (slice.named) return questions;
  const bool by_size = is_by_size(slice, runs);
  Slice usable{slice.key};
  std::vector<TimedPoint> curve;
  std::vector<Figure> figures;
  for (const std::size_t run : slice.runs) {
    const Figure& figure = runs[run].figure;
    const double x = x_of(runs[run], slice.key);
    // An empty message skips work that any other does, and may have no rate at all.
    if (figure.hung || figure.value <= 0 || x <= 0) continue;
    usable.runs.push_back(run);
    curve.push_back({x, by_size ? time_at(figure, x) : figure.cost()});
    figures.push_back(figure);
  }
  for (const Anomaly& anomaly : by_size ? anomalies_by_size(curve) : anomalies_by_count(curve))
    questions.push_back(question_of(anomaly, usable, by_size, figures));
  return questions;
}

std::optional<Question> widest_gap(const Slice& slice, const ProfiledRuns& runs) {
  Slice usable = slice;
  std::erase_if(usable.runs, [&](std::size_t run) {
    const Figure& figure = runs[run].figure;
    return figure.hung || figure.value <= 0;
  });
  if (usable.runs.size() < 2) return std::nullopt;
  if (!slice.named && is_by_size(usable, runs)) return drift_by_size(usable, runs);
  const auto cost = [&](std::size_t run) { return runs[run].cost(); };
  const std::size_t fastest = *std::ranges::min_element(usable.runs, {}, cost);
  const std::size_t slowest = *std::ranges::max_element(usable.runs, {}, cost);
  const double gap = cost(slowest) / cost(fastest);
  const bool comparable = runs[fastest].figure.unit == runs[slowest].figure.unit;
  if (!comparable || gap < least_gap) return std::nullopt;
  return Question{.key = slice.key, .slow = slowest, .reference = fastest, .excess = gap};
}

std::optional<Question> question_between(const ExperimentRunner& runner, const std::string& key,
                                         const ProfiledRuns& pair) {
  const Slice as_given{.key = key, .runs = {0, 1}};
  if (pair[0].figure.hung || pair[1].figure.hung) return first_hang(as_given, pair);
  if (pair[0].figure.unit != pair[1].figure.unit) return std::nullopt;
  const double first = x_of(pair[0], key);
  const double second = x_of(pair[1], key);
  const std::size_t slow = pair[0].cost() > pair[1].cost() ? 0 : 1;
  if (pair[1 - slow].cost() == 0) return std::nullopt;
  const bool by_size = std::min(first, second) > 0 && first != second && is_by_size(as_given, pair);
  if (by_size) {
    Slice rising = as_given;
    if (second < first) std::ranges::reverse(rising.runs);
    if (auto anomaly = anomaly_between(runner, rising, pair)) return anomaly;
  }
  if (pair[slow].cost() < pair[1 - slow].cost() * least_difference) return std::nullopt;
  return Question{.key = key, .slow = slow, .reference = 1 - slow, .by_size = by_size};
}

}  // namespace weft
