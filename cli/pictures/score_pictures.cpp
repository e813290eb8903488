#include "cli/pictures/score_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/pictures/run_pictures.hpp"
#include "cli/score_view.hpp"
#include "input/text.hpp"
#include "report/result_charts.hpp"

namespace weft {
namespace {

constexpr const char* how_to_read_scores =
    "The error of a point is the larger of the two figures over the smaller, less one. Under each "
    "curve it is drawn above zero where the simulated figure is the larger, between dashed lines "
    "at "
    "the tolerance for the median. A bar on a measured point is the spread of its repeats.";

std::vector<Chart> charts_of(const Verdict& verdict, bool name_case) {
  std::vector<Chart> charts;
  for (const Score& score : verdict.scores) {
    std::vector<Chart> pair = score_charts(score, verdict.platform);
    if (pair.empty()) continue;
    if (name_case) pair.front().title = verdict.name + ": " + pair.front().title;
    const ErrorSummary errors = summarise(score.errors());
    pair.back().caption = fmt::format(
        "{}: median error {:.1f}%, 90th percentile {:.1f}%{}.",
        score.measurement.use == Use::fit ? "Fitted" : "Predicted, not fitted", 100 * errors.median,
        100 * errors.p90, passes(score) ? "" : "; above its tolerance");
    charts.insert(charts.end(), pair.begin(), pair.end());
  }
  return charts;
}

void add_points(Page& page, const Verdict& verdict) {
  Page tables;
  for (const Score& score : verdict.scores) {
    tables.heading(score.measurement.label());
    tables.table(points_table(score).rows());
  }
  page.fold("Every point, measured and simulated", tables);
}

void add_verdict(Page& page, const Verdict& verdict) {
  page.section(verdict.name);
  for (const std::string& message : verdict.notices) page.note("Note: " + message);
  page.table(errors_table(verdict.scores).rows());
  add_charts(page, charts_of(verdict, false));
  add_points(page, verdict);
  add_platform(page, verdict.platform);
}

}  // namespace

void draw_verdicts(const Pictures& pictures, const std::vector<Verdict>& verdicts,
                   const Page::Rows& classes) {
  if (!pictures.wanted()) return;
  std::vector<Chart> charts;
  std::vector<std::string> names;
  std::size_t measurements = 0;
  std::size_t failures = 0;
  for (const Verdict& verdict : verdicts) {
    for (Chart& chart : charts_of(verdict, verdicts.size() > 1)) charts.push_back(std::move(chart));
    names.push_back(verdict.name);
    measurements += verdict.scores.size();
    for (const Score& score : verdict.scores) failures += passes(score) ? 0U : 1U;
  }
  pictures.write_plot(charts);
  if (!pictures.report()) return;

  Page page;
  page.verdict(failures == 0 ? "Passed: every median error is within its tolerance."
                             : fmt::format("Failed: the median error is above its tolerance in {} "
                                           "of {} measurements.",
                                           failures, measurements),
               failures > 0);
  page.text(
      "The median and the 90th percentile of the error. All but the fitted errors are those of "
      "predictions.");
  page.table(classes);
  page.note(how_to_read_scores);
  for (const Verdict& verdict : verdicts) add_verdict(page, verdict);
  pictures.write_report(page, "Simulated against measured", some_of(names));
}

void draw_calibration(const Pictures& pictures, const Verdict& fit, const std::string& summary,
                      const Page::Rows& estimates) {
  if (!pictures.wanted()) return;
  const std::vector<Chart> charts = charts_of(fit, false);
  pictures.write_plot(charts);
  if (!pictures.report()) return;

  Page page;
  const std::string_view words = trim(summary);
  const std::size_t line_end = std::min(words.find('\n'), words.size());
  page.verdict(words.substr(0, line_end));
  page.text(
      "These are the errors of a fit. `weft validate` on measurements that were not fitted says "
      "how well the platform predicts.");
  for (const std::string& message : fit.notices) page.note("Note: " + message);
  page.section("The fit");
  add_charts(page, charts);
  page.note(how_to_read_scores);
  add_points(page, fit);
  page.section("Parameters");
  page.table(estimates);
  add_platform(page, fit.platform);
  if (line_end < words.size()) {
    page.section("What to measure next");
    page.preformatted(trim(words.substr(line_end)));
  }
  pictures.write_report(page, "Calibration to " + fit.name,
                        "The platform " + fit.platform.name() + ", fitted to measurements");
}

}  // namespace weft
