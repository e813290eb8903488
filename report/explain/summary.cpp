#include <fmt/core.h>

#include <algorithm>

#include "report/explain/diagnosis.hpp"
#include "report/explain/wording.hpp"

namespace weft {
namespace {

/// What limits a lone run, and what would help most.
std::vector<std::string> summary_of_run(const ProfiledRun& run,
                                        const std::vector<Experiment>& remedies) {
  if (run.figure.killed) {
    if (remedies.empty()) return {"The run runs out of memory."};
    return {
        fmt::format("The run runs out of memory. It ends with {}.", change_text(remedies.front()))};
  }
  if (run.figure.hung) {
    if (remedies.empty() && run.breakdown.on_gpus())
      return {"The run hangs; 'weft run' says who waits for whom."};
    if (remedies.empty()) return {"The run hangs, and no eager limit frees it."};
    return {
        fmt::format("The run hangs. It ends with {}, so the program relies on buffering; "
                    "'weft check' says from which size.",
                    change_text(remedies.front()))};
  }
  const CriticalPath& path = run.breakdown.path();
  if (path.total() == Time()) return {"The run takes no time, so there is nothing to explain."};
  const PathPart longest = path.ranked().front();
  std::vector<std::string> summary{fmt::format(
      "The {} is {}, and what limits it is {}. {} of the critical path goes in {}.",
      figure_name(run.figure), to_text(run.figure), limit_text(run.breakdown.bottleneck),
      percent_text(path.share(longest)), meaning_of(longest, run.breakdown.on_gpus()))};
  if (longest != PathPart::compute && run.breakdown.bottleneck.share < path.share(longest)) {
    summary.back() +=
        " Repeats with each resource 10% better show the limit; the wait for it falls elsewhere on "
        "the path.";
  }
  const JobReport& report = run.result().report;
  const double load =
      report.busiest_links.empty() ? 0 : ratio(report.busiest_links.front().busy, report.time);
  if (run.breakdown.bottleneck.kind == ResourceKind::gpu && load > 0.8) {
    summary.back() += fmt::format(
        " But a link is busy for {} of the run, so quicker GPUs alone would gain little.",
        percent_text(load));
  }
  if (const AlgorithmUse* call = run.breakdown.gpu_call())
    summary.push_back(fmt::format("{} of {} goes by {}.", call->collective, to_text(call->largest),
                                  call->algorithm));
  if (!remedies.empty()) {
    const Experiment& best = remedies.front();
    summary.push_back(fmt::format("With {}, it is {}. {}", change_text(best), to_text(best.second),
                                  mechanism_text(best.mechanism)));
  }
  return summary;
}

std::string one_draw_text(const Luck& luck) {
  const std::string text = "This is one seed's draw of " + list_text(luck.draws);
  if (luck.seeds == 0) return text + ".";
  return fmt::format("{}: {} seeds give from {} to {}.", text, luck.seeds, to_text(luck.range[0]),
                     to_text(luck.range[1]));
}

/// For two runs or more, about which there is nothing to ask.
std::string no_finding_text(const ProfiledRuns& runs) {
  if (std::ranges::all_of(runs, &Figure::killed, &ProfiledRun::figure))
    return "Every run runs out of memory.";
  if (std::ranges::all_of(runs, &Figure::hung, &ProfiledRun::figure))
    return "No run ends; 'weft check' says why.";
  if (runs.size() == 2) {
    const Figure& first = runs[0].figure;
    const Figure& second = runs[1].figure;
    const bool comparable =
        first.unit == second.unit && (first.cost() == 0) == (second.cost() == 0);
    return fmt::format(
        "{} gives {} and {} gives {}: {}.", runs[0].label, to_text(first), runs[1].label,
        to_text(second),
        comparable ? "there is no difference to explain" : "these cannot be compared");
  }
  const auto [best, worst] = std::ranges::minmax_element(runs, {}, &ProfiledRun::cost);
  return fmt::format(
      "The sweep has no step, dip or inversion: it ranges from {} with {} to {} with {}. To see "
      "why two of its runs differ, name them with --between.",
      to_text(best->figure), best->label, to_text(worst->figure), worst->label);
}

std::string metric_change_text(const MetricChange& change, const ProfiledRuns& runs) {
  const auto text = [&](const std::pair<double, std::size_t>& value) {
    return fmt::format("{:.4g}{}{} with {}", value.first, change.unit.empty() ? "" : " ",
                       change.unit, runs[value.second].label);
  };
  return fmt::format(
      "The {} goes from {} to {}. It is no time or rate, so no cause was looked for.", change.name,
      text(change.least), text(change.most));
}

}  // namespace

std::vector<std::string> summary_of(const Explanation& explanation) {
  const ProfiledRuns& runs = explanation.runs;
  const std::optional<Diagnosis>& diagnosis = explanation.diagnosis;
  std::vector<std::string> summary;
  if (diagnosis) {
    summary = diagnosis_text(*diagnosis, runs);
  } else if (runs.size() == 1) {
    summary = summary_of_run(runs.front(), explanation.remedies);
    if (explanation.luck) summary.push_back(one_draw_text(*explanation.luck));
  } else if (explanation.findings.empty()) {
    summary.push_back(no_finding_text(runs));
  }
  for (std::size_t i = 0; i < explanation.findings.size(); ++i)
    summary.push_back(finding_text(explanation, i).brief);
  if (explanation.passed_over > 0) {
    summary.push_back(fmt::format("{} weaker steps were not looked into; {} to see them.",
                                  explanation.passed_over,
                                  diagnosis ? "give fewer tables" : "narrow the sweep with --set"));
  }
  for (const MetricChange& change : explanation.other_metrics)
    summary.push_back(metric_change_text(change, runs));
  const ProfiledRun& worst = *std::ranges::max_element(runs, {}, &ProfiledRun::share_held);
  if (!diagnosis && !worst.back_pressure.empty() &&
      std::ranges::none_of(explanation.findings, &Finding::spreads))
    summary.push_back(back_pressure_text(worst, runs.size() > 1 ? worst.label : ""));
  return summary;
}

std::string eager_advice_text(const EagerAdvice& advice) {
  const std::string name = setting_name(advice.key, advice.native_name);
  const EagerTrial& best = advice.best;
  const Bytes present = advice.present.limit;
  if (advice.trials.empty()) {
    return fmt::format(
        "The runs are too long to try other values of {}; narrow the sweep or add --thorough.",
        name);
  }
  if (best.limit == present) {
    return fmt::format("Keep {} at {}: no other limit is clearly better for these messages.", name,
                       to_text(present));
  }
  std::string text = fmt::format("{} {} from {} to {}. That takes {} off the time",
                                 best.limit > present ? "Raise" : "Lower", name, to_text(present),
                                 to_text(best.limit), percent_text(1 - best.relative_time));
  if (advice.runs > 1) {
    text += fmt::format(" on average, and {} with {}",
                        percent_text(1 - best.gains_most.relative_time), best.gains_most.label);
  }
  if (best.loses_most) {
    text += fmt::format(", but adds {} with {}", percent_text(best.loses_most->relative_time - 1),
                        best.loses_most->label);
  }
  const std::string before = memory_text(advice.present.buffer_memory);
  const std::string after = memory_text(best.buffer_memory);
  text += before == after
              ? ". It takes no more memory here."
              : fmt::format(". Message buffers then take {} on a node, against {}.", after, before);
  if (best.limit < present) text += " Check first that the program is safe ('weft check').";
  return text;
}

}  // namespace weft
