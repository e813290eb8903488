#include "report/pictures/result_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "report/drawing.hpp"
#include "report/explain/terms.hpp"
#include "report/pictures/part_colours.hpp"
#include "validation/verdict.hpp"

namespace weft {
namespace {

constexpr std::size_t most_metrics = 4;
constexpr std::size_t most_curves = 12;
constexpr std::size_t most_categories = 40;
constexpr std::size_t most_curve_points = 150;

/// The payload sizes at which the library changes protocol.
std::vector<ChartMark> threshold_marks(const Platform& platform, bool network, bool on_node) {
  const ClusterParams& params = platform.params();
  const MpiParams& mpi = params.mpi;
  std::vector<ChartMark> marks;
  const auto add = [&](const char* name, Bytes size) {
    if (size > Bytes() && size < Bytes::limit())
      marks.push_back(
          {static_cast<double>(size.count()), fmt::format("{} {}", name, to_text(size))});
  };
  if (network) {
    const Bytes eager = mpi.network.largest_eager(false);
    add("eager up to", eager);
    if (mpi.network.largest_eager(true) > eager)
      add("a blocking send up to", mpi.network.largest_eager(true));
    if (platform.uses("mpi.zero_copy_from")) {
      if (params.verbs.zero_copy_from < eager) add("zero copy from", params.verbs.zero_copy_from);
      if (params.fabric.rails() > 1 && params.verbs.stripe_from > eager)
        add("striped from", params.verbs.stripe_from);
    }
  }
  if (on_node) add("in a node, eager up to", mpi.shm.largest_eager(false));
  return marks;
}

std::vector<ChartMark> threshold_marks(const RunView& view) {
  const JobShape& shape = view.result.shape;
  bool network = shape.nodes > 1;
  bool on_node = shape.per_node > 1;
  if (view.breakdown) {
    // Barriers do not count: their messages are empty at every size.
    const auto uses = [&](bool shared) {
      return std::ranges::any_of(view.breakdown->protocols, [&](const ProtocolUse& use) {
        return use.on_node == shared && use.largest > Bytes();
      });
    };
    network = uses(false);
    on_node = uses(true);
  }
  return threshold_marks(view.rerun.platform_in_force(shape.ranks), network, on_node);
}

/// Whether its messages are not of its `size`, so that a threshold would be marked in the wrong
/// place.
bool splits_messages(const RunView& view) {
  const auto size = std::ranges::find(view.result.params, "size", &ParameterValue::name);
  const auto* bytes =
      size == view.result.params.end() ? nullptr : std::get_if<std::int64_t>(&size->value);
  if (bytes == nullptr || !view.breakdown || Bytes(*bytes) < 1_KiB) return false;
  return std::ranges::none_of(view.breakdown->protocols,
                              [&](const ProtocolUse& use) { return use.largest == Bytes(*bytes); });
}

std::vector<ChartMark> shared_marks(const std::vector<RunView>& views) {
  std::optional<std::vector<ChartMark>> shared;
  for (const RunView& view : views) {
    if (splits_messages(view)) return {};
    const std::vector<ChartMark> own = threshold_marks(view);
    if (own.empty()) continue;
    if (!shared) shared = own;
    std::erase_if(*shared, [&](const ChartMark& mark) {
      return std::ranges::find(own, mark.x, &ChartMark::x) == own.end();
    });
  }
  return shared.value_or(std::vector<ChartMark>());
}

std::optional<double> number_in(const ParameterValue& parameter) {
  if (const auto* count = std::get_if<std::int64_t>(&parameter.value))
    return static_cast<double>(*count);
  // A rate or a plain fraction reads better as it was written.
  const auto* real = std::get_if<double>(&parameter.value);
  const bool is_time = parameter.text.ends_with('s') && !parameter.text.ends_with("/s");
  return real != nullptr && is_time ? std::optional(*real) : std::nullopt;
}

/// The swept key that goes along the x axis.
struct MainKey {
  std::size_t index = 0;  // in Result::params
  ChartAxis axis;
  bool alone = true;
  std::map<std::string, std::size_t> categories;

  [[nodiscard]] double place(const Result& result) const {
    const ParameterValue& parameter = result.params[index];
    return categories.empty() ? number_in(parameter).value_or(0)
                              : static_cast<double>(categories.at(parameter.text));
  }
};

MainKey key_at(const std::vector<Result>& results, std::size_t index) {
  const ParameterValue& last = results.back().params[index];
  MainKey key{index, {last.name}};
  std::set<double> numbers;
  bool numeric = true;
  for (const Result& result : results) {
    const ParameterValue& parameter = result.params[index];
    if (key.categories.try_emplace(parameter.text, key.categories.size()).second)
      key.axis.categories.push_back(parameter.text);
    const auto number = number_in(parameter);
    numeric = numeric && number;
    numbers.insert(number.value_or(0));
    if (parameter.name == "size" || parameter.text.ends_with('B'))
      key.axis.unit = ChartAxis::Unit::bytes;
    if (std::holds_alternative<double>(parameter.value)) key.axis.unit = ChartAxis::Unit::seconds;
  }
  if (!numeric || numbers.size() < 3) {
    key.axis.categories.resize(std::min(key.axis.categories.size(), most_categories));
    return key;
  }
  key.categories.clear();
  key.axis.categories.clear();
  // The benchmarks that start from size 0 lose that one point.
  const bool skips_zero = last.name == "size" && *numbers.begin() == 0 && numbers.size() > 4;
  const double least = *std::next(numbers.begin(), skips_zero ? 1 : 0);
  key.axis.log = least > 0 && *numbers.rbegin() >= 8 * least;
  return key;
}

/// The size, if it is swept over three values or more; else the key with the most values.
std::optional<MainKey> main_key(const std::vector<Result>& results) {
  std::optional<std::size_t> best;
  std::pair<bool, std::size_t> best_claim{false, 2};
  std::size_t varying = 0;
  for (std::size_t i = 0; i < results.front().params.size(); ++i) {
    const ParameterValue& parameter = results.front().params[i];
    if (!parameter.swept) break;
    std::set<std::string_view> values;
    for (const Result& result : results) values.insert(result.params[i].text);
    varying += values.size() > 1 ? 1U : 0U;
    const std::pair claim(parameter.name == "size" && values.size() > 2, values.size());
    if (claim < best_claim) continue;
    best = i;
    best_claim = claim;
  }
  if (!best) return std::nullopt;
  MainKey key = key_at(results, *best);
  key.alone = varying == 1;
  return key;
}

std::string curve_name(const Result& result, const MainKey& key) {
  std::string name;
  for (std::size_t i = 0; i < result.params.size() && !key.alone; ++i) {
    const ParameterValue& other = result.params[i];
    if (other.swept && i != key.index)
      name += fmt::format("{}{}={}", name.empty() ? "" : ", ", other.name, other.text);
  }
  return name;
}

/// `metric` is null for the run's time. The point has no `x` yet.
std::optional<ChartPoint> figure_in(const Result& result, const Metric* metric, bool measured) {
  const auto point = [](double figure, const std::optional<Range>& range) {
    return ChartPoint{.y = figure, .low = range ? range->low : 0, .high = range ? range->high : 0};
  };
  if (metric == nullptr && !measured) {
    if (result.report.hung) return std::nullopt;
    return point(result.report.time.in_seconds(), result.range);
  }
  const std::vector<Metric>& list = measured ? result.measured : result.metrics;
  const auto found =
      std::ranges::find(list, metric == nullptr ? "time" : metric->name, &Metric::name);
  return found == list.end() ? std::nullopt : std::optional(point(found->value, found->range));
}

/// Sorts each curve, thins a long one, and takes logarithms of values that span a wide range.
void tidy(Chart& chart) {
  std::erase_if(chart.series, [](const ChartSeries& series) { return series.points.empty(); });
  double least = HUGE_VAL;
  double most = 0;
  for (ChartSeries& series : chart.series) {
    std::ranges::stable_sort(series.points, {}, &ChartPoint::x);
    const std::size_t stride = series.points.size() / most_curve_points + 1;
    std::size_t from_end = series.points.size();
    std::erase_if(series.points, [&](const ChartPoint&) { return --from_end % stride != 0; });
    for (const ChartPoint& point : series.points) {
      if (chart.x.log && point.x <= 0) continue;
      least = std::min(least, point.y);
      most = std::max(most, point.y);
    }
  }
  chart.y.log = chart.kind == Chart::Kind::curves && least > 0 && most > 20 * least;
}

Chart sweep_chart(const std::vector<Result>& results,
                  const std::map<std::size_t, std::string>& labels, const MainKey& key,
                  const Metric* metric) {
  Chart chart{.kind = key.categories.empty() ? Chart::Kind::curves : Chart::Kind::bars,
              .x = key.axis,
              .y = {"time", ChartAxis::Unit::seconds}};
  if (metric != nullptr)
    chart.y = {metric->unit.empty() ? metric->name : metric->name + " (" + metric->unit + ")"};
  std::map<std::string, std::size_t> curves;
  std::size_t hangs = 0;
  bool has_ranges = false;
  for (const Result& result : results) {
    const std::string name = curve_name(result, key);
    const auto [entry, is_new] = curves.try_emplace(name, curves.size());
    if (entry->second >= most_curves) continue;
    if (is_new) {
      const int colour = static_cast<int>(entry->second);
      chart.series.push_back({.name = key.alone ? "simulated" : name,
                              .colour = colour,
                              .band = chart.kind == Chart::Kind::curves});
      chart.series.push_back({key.alone ? "measured" : name + ", measured",
                              {},
                              ChartSeries::Style::markers,
                              key.alone ? 1 : colour});
    }
    const auto label = labels.find(static_cast<std::size_t>(&result - results.data()));
    for (const bool measured : {false, true}) {
      const bool labelled = label != labels.end() && measured != result.measured.empty();
      std::optional<ChartPoint> point = figure_in(result, metric, measured);
      if (!point) continue;
      point->x = key.place(result);
      if (labelled) point->label = label->second;
      has_ranges = has_ranges || point->high > point->low;
      chart.series[2 * entry->second + (measured ? 1 : 0)].points.push_back(std::move(*point));
    }
    if (!result.report.hung) continue;
    if (chart.kind == Chart::Kind::bars) {
      chart.series[2 * entry->second].points.push_back({key.place(result), 0, "hangs"});
    } else if (++hangs == 1 && key.alone) {
      chart.marks.push_back({key.place(result), "hangs"});
    }
  }
  if (curves.size() > most_curves)
    chart.caption = fmt::format("The first {} of {} curves. ", most_curves, curves.size());
  if (has_ranges) {
    chart.caption +=
        fmt::format("{} the range that holds four times in five. ",
                    chart.kind == Chart::Kind::curves ? "Shading shows" : "Whiskers show");
  }
  if (hangs > 0) chart.caption += "Runs that hang have no point.";
  tidy(chart);
  if (!key.alone && chart.series.size() == 1) chart.title = chart.series.front().name;
  return chart;
}

/// Where a collective's algorithm changes from one view to the next.
void add_algorithm_marks(const std::vector<RunView>& views, const MainKey& key, Chart& chart) {
  constexpr std::size_t longest = 28;
  std::string before;
  for (const RunView& view : views) {
    if (!view.breakdown || !key.alone || !key.categories.empty()) continue;
    const std::vector<AlgorithmUse>& uses = view.breakdown->algorithms;
    const auto use = std::ranges::max_element(uses, {}, &AlgorithmUse::largest);
    if (use == uses.end() || use->largest == Bytes()) continue;
    if (!before.empty() && before != use->algorithm) {
      chart.marks.push_back({key.place(view.result), use->algorithm.size() > longest
                                                         ? "another algorithm"
                                                         : use->algorithm});
    }
    before = use->algorithm;
  }
}

}  // namespace

std::vector<Chart> sweep_charts(const std::vector<Result>& results,
                                const std::vector<RunView>& views,
                                const std::map<std::size_t, std::string>& labels) {
  const std::optional<MainKey> key = main_key(results);
  if (!key) return {};
  std::vector<const Metric*> metrics;
  for (const Result& result : results) {
    for (const Metric& metric : result.metrics) {
      const auto same = [&](const Metric* other) { return other->name == metric.name; };
      if (metrics.size() < most_metrics && std::ranges::none_of(metrics, same))
        metrics.push_back(&metric);
    }
  }
  if (metrics.empty()) metrics.push_back(nullptr);
  const bool by_size = key->axis.title == "size" && key->categories.empty();
  const std::vector<ChartMark> marks = by_size ? shared_marks(views) : std::vector<ChartMark>();
  std::vector<Chart> charts;
  for (const Metric* metric : metrics) {
    Chart chart = sweep_chart(results, labels, *key, metric);
    chart.marks.insert(chart.marks.end(), marks.begin(), marks.end());
    add_algorithm_marks(views, *key, chart);
    if (!chart.series.empty()) charts.push_back(std::move(chart));
  }
  return charts;
}

Chart path_chart(const std::vector<RunView>& views) {
  Chart chart{.kind = Chart::Kind::stacked};
  std::vector<const Breakdown*> runs;
  std::vector<Time> totals;
  bool alike = true;
  for (const RunView& view : views) {
    if (!view.breakdown || view.breakdown->path().total() == Time()) continue;
    runs.push_back(&*view.breakdown);
    // The keys go under the axis, and only their values under each bar.
    std::vector<std::string_view> keys;
    std::vector<std::string_view> values;
    for (const std::string_view item : split(view.label, ',')) {
      const std::size_t sign = item.find('=');
      if (sign != std::string_view::npos) keys.push_back(trim(item.substr(0, sign)));
      values.push_back(trim(item.substr(sign + 1)));
    }
    chart.x.title = join(keys, ", ");
    chart.x.categories.push_back(Drawing::fit(join(values, ", "), 12, 240));
    totals.push_back(view.basis.value_or(runs.back()->path().total()));
    // A benchmark repeats short messages more often, so its totals cannot be compared.
    const Result& first = runs.front()->result;
    alike = alike && (view.basis || first.metrics.empty() ||
                      view.result.report.messages == first.report.messages);
  }
  if (runs.empty()) return chart;
  const bool shares = !alike || std::ranges::max(totals) / 10 > std::ranges::min(totals);
  chart.y = shares ? ChartAxis{"share of the critical path", ChartAxis::Unit::share}
                   : ChartAxis{"critical path", ChartAxis::Unit::seconds};
  for (std::size_t i = 0; i < path_part_count; ++i) {
    const auto part = static_cast<PathPart>(i);
    ChartSeries series{.name = std::string(name_of(part)), .colour = colour_of(part)};
    double most = 0;
    for (const Breakdown* run : runs) {
      const CriticalPath& path = run->path();
      series.points.push_back(
          {static_cast<double>(series.points.size()),
           path.share(part) * (shares ? 1 : totals[series.points.size()].in_seconds())});
      most = std::max(most, path.share(part));
    }
    if (most < 0.002) continue;
    chart.caption +=
        fmt::format("`{}` {}. ", name_of(part), meaning_of(part, runs.front()->on_gpus()));
    chart.series.push_back(std::move(series));
  }
  return chart;
}

std::optional<Range> predicted_range(const Score& score, std::size_t point) {
  return score.measurement.use == Use::fit ? std::nullopt : std::optional(score.ranges[point]);
}

ChartPoint predicted_point(const Score& score, std::size_t point) {
  const Range range = predicted_range(score, point).value_or(Range());
  return {static_cast<double>(score.measurement.points[point].size.count()), score.predicted[point],
          "", range.low, range.high};
}

std::vector<Chart> score_charts(const Score& score, const Platform& platform) {
  const Measurement& measurement = score.measurement;
  const bool fitted = measurement.use == Use::fit;
  ChartSeries measured{.name = "measured", .style = ChartSeries::Style::markers, .colour = 1};
  ChartSeries simulated{
      .name = fitted ? "simulated, fitted to these" : "predicted", .colour = 0, .band = true};
  ChartSeries residuals{.colour = 0};
  ChartSeries above{.style = ChartSeries::Style::dashed, .colour = 15};
  ChartSeries below = above;
  for (std::size_t i = 0; i < measurement.points.size(); ++i) {
    const auto& [size, value, spread] = measurement.points[i];
    if (size == Bytes()) continue;
    const auto x = static_cast<double>(size.count());
    measured.points.push_back({x, value, "", value / (1 + spread), value * (1 + spread)});
    simulated.points.push_back(predicted_point(score, i));
    const double error = relative_error(score.predicted[i], value);
    residuals.points.push_back({x, score.predicted[i] < value ? -error : error});
    above.points.push_back({x, tolerance_of(measurement)});
    below.points.push_back({x, -tolerance_of(measurement)});
  }
  if (measured.points.empty()) return {};
  const JobShape& shape = measurement.shape;
  Chart curve{.title = measurement.label(),
              .x = {"", ChartAxis::Unit::bytes, true},
              .y = {measurement.benchmark.unit()},
              .series = {std::move(simulated), std::move(measured)},
              .marks = threshold_marks(platform.with(measurement.settings).for_job(shape.ranks),
                                       shape.nodes > 1, shape.nodes == 1)};
  Chart strip{.x = {"size", ChartAxis::Unit::bytes, true},
              .y = {"error", ChartAxis::Unit::share},
              .series = {std::move(above), std::move(below), std::move(residuals)},
              .strip = true};
  tidy(curve);
  tidy(strip);
  strip.y.log = false;
  return {std::move(curve), std::move(strip)};
}

}  // namespace weft
