#include "report/scores/overview.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::size_t most_benchmarks = 4;
constexpr int grey = 15;

/// Chosen by rule and not by their errors: the first few benchmarks, each as the library runs it.
std::vector<const Score*> largest_runs(const std::vector<Score>& scores) {
  std::vector<const Score*> runs;
  for (const Score& score : scores) {
    const Measurement& run = score.measurement;
    if (run.is_rate() || !run.settings.empty() || run.points.size() < 2) continue;
    const auto same = std::ranges::find(runs, run.benchmark.name(), [](const Score* other) {
      return other->measurement.benchmark.name();
    });
    const auto size = [](const Measurement& one) {
      return std::pair(one.shape.ranks, one.shape.nodes);
    };
    if (same == runs.end()) {
      if (runs.size() < most_benchmarks) runs.push_back(&score);
    } else if (size(run) > size((*same)->measurement)) {
      *same = &score;
    }
  }
  return runs;
}

Chart curves_chart(const Verdict& verdict) {
  Chart chart{.title = verdict.name + ": measured (circles) and simulated",
              .x = {"size", ChartAxis::Unit::bytes, true},
              .y = {"", ChartAxis::Unit::seconds, true}};
  int colour = 0;
  for (const Score* score : largest_runs(verdict.scores)) {
    const Measurement& run = score->measurement;
    ChartSeries simulated{.name = run.label() + (run.use == Use::fit ? " (fitted)" : ""),
                          .colour = colour};
    ChartSeries measured{.style = ChartSeries::Style::markers, .colour = colour++};
    for (std::size_t i = 0; i < run.points.size(); ++i) {
      const auto size = static_cast<double>(run.points[i].size.count());
      simulated.points.push_back({size, score->predicted[i] / 1e6});
      measured.points.push_back({size, run.points[i].value / 1e6});
    }
    chart.series.insert(chart.series.end(), {std::move(simulated), std::move(measured)});
  }
  return chart;
}

Chart errors_chart(const Verdict& verdict) {
  Chart chart{.title = "Every point: simulated time over measured",
              .x = {"size", ChartAxis::Unit::bytes, true},
              .y = {"under 1 is too fast", ChartAxis::Unit::plain, true}};
  for (const ErrorClass error_class : error_classes) {
    const bool fitted = error_class == ErrorClass::fit;
    ChartSeries series{.name = std::string(name_of(error_class)),
                       .style = ChartSeries::Style::markers,
                       .colour = fitted ? grey : static_cast<int>(error_class) - 1};
    for (const auto& score : verdict.scores) {
      const Measurement& run = score.measurement;
      if ((run.use == Use::fit ? ErrorClass::fit : run.kind()) != error_class) continue;
      for (std::size_t i = 0; i < run.points.size(); ++i) {
        // A barrier has no size, which a logarithmic axis cannot show.
        series.points.push_back({std::max(1.0, static_cast<double>(run.points[i].size.count())),
                                 std::exp(run.slowdown(score.predicted[i], run.points[i].value))});
      }
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  }
  return chart;
}

}  // namespace

std::vector<Chart> overview_charts(const Verdict& verdict) {
  std::vector<Chart> charts{curves_chart(verdict), errors_chart(verdict)};
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty(); });
  return charts;
}

}  // namespace weft
