#include "cli/explanation_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/wording.hpp"
#include "cli/explanation_tables.hpp"
#include "cli/paragraph.hpp"
#include "input/text.hpp"
#include "report/check/hang.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

constexpr std::size_t bar_width = 20;

std::string section(const std::string& title, const std::string& body) {
  return body.empty() ? ""
                      : fmt::format("\n{}\n{}\n{}", title, std::string(title.size(), '-'), body);
}

std::string section(const std::string& title, const std::optional<Table>& table) {
  return table ? section(title, rendered(*table)) : "";
}

std::string runs_text(const Explanation& explanation) {
  std::string text;
  for (const auto& [title, table] : runs_tables(explanation))
    text += (text.empty() ? "" : "\n") + (title.empty() ? "" : title + "\n") + rendered(table);
  return text;
}

std::string parts_table(const ExplainedRun& run) {
  const CriticalPath& path = run.breakdown.path();
  if (path.total() == Time()) return "";
  Table table({"part", "time", "share", "", "spent in"});
  for (const PathPart part : path.ranked()) {
    const auto bar = static_cast<std::size_t>(std::lround(path.share(part) * bar_width));
    table.add({spaced(name_of(part)), run.time_in(part), share_cell(path.share(part)),
               std::string(bar, '#'), std::string(meaning_of(part))});
  }
  table.add({"total", run.basis, share_cell(1), "",
             run.figure.is_rate ? "for each message, at " + run.figure.text() : ""});
  if (!run.breakdown.timed) return rendered(table);
  return rendered(table) + fmt::format("This is the timed part, which is {} of a run of {}.\n",
                                       to_text(path.total()), to_text(run.breakdown.whole.total()));
}

std::string protocols_table(const Breakdown& breakdown) {
  // Without shared memory, the ranks of one node talk through the network's channel too.
  const char* network = breakdown.result.shape.nodes == 1 ? "loopback" : "network";
  Table table({"sizes", "channel", "protocol", "messages"});
  for (const ProtocolUse& use : breakdown.protocols) {
    table.add({size_range(use.smallest, use.largest), use.on_node ? "shared memory" : network,
               use.protocol, use.messages});
  }
  std::string text = breakdown.protocols.empty() ? "" : rendered(table);
  for (const AlgorithmUse& use : breakdown.algorithms) {
    const std::string sizes =
        use.largest == Bytes() ? "" : " of " + size_range(use.smallest, use.largest);
    text += paragraph(fmt::format("{}{}: {}", use.collective, sizes, use.algorithm));
  }
  return text;
}

/// The observation of a lone finding has just been given as the answer.
std::string finding_text(const Finding& finding, bool alone) {
  std::string text = alone ? "" : paragraph(finding.observation);
  for (const std::string& one : finding.account)
    text += (text.empty() ? "" : "\n") + paragraph(one);
  if (finding.cause) text += "\n" + repeat_text(finding.cause->settings);
  return text;
}

std::string advice_text(const std::vector<EagerAdvice>& advice) {
  std::string text;
  for (const EagerAdvice& one : advice) {
    text += paragraph(one.text);
    if (!one.best.settings.empty()) text += repeat_text(one.best.settings);
  }
  return text;
}

std::string heading_text(const Explanation& explanation) {
  if (explanation.diagnosis) {
    return fmt::format("{} against {}\n", explanation.scenario,
                       explanation.runs.front().breakdown.result.platform);
  }
  std::vector<Result> results;
  results.reserve(explanation.runs.size());
  for (const ExplainedRun& run : explanation.runs) results.push_back(run.breakdown.result);
  std::string text(trim(heading_of(explanation.scenario, results)));
  if (const std::string& label = explanation.runs.front().label;
      results.size() == 1 && !label.empty()) {
    text += ", with " + label;
  }
  return text + "\n" + (explanation.about.empty() ? "" : "\n" + paragraph(explanation.about));
}

}  // namespace

std::string explanation_text(const Explanation& explanation) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  std::string answer;
  for (const std::string& sentence : explanation.summary)
    answer += paragraph(sentence, explanation.summary.size() > 1 ? "- " : "");
  std::string text = heading_text(explanation) + section("Answer", answer);
  if (runs.size() == 1 && !explanation.diagnosis) {
    const ExplainedRun& run = runs.front();
    if (run.figure.hung)
      return text + section(run.figure.killed ? "Out of memory" : "The hang",
                            describe_hang(run.breakdown.result));
    text += section("Critical path", parts_table(run));
    text += section("Protocols", protocols_table(run.breakdown));
  } else {
    text += section("Runs", runs_text(explanation));
    if (runs.size() == 2 && !explanation.diagnosis)
      text += section("Critical path", changes_table(runs[0], runs[1]));
  }
  for (std::size_t i = 0; i < explanation.findings.size(); ++i) {
    text += section(finding_name(explanation, i),
                    finding_text(explanation.findings[i], explanation.findings.size() == 1));
  }
  text += section("Back-pressure", back_pressure_table(runs));
  text += section("Sensitivity", gains_table(runs));
  text += section("Single changes that help", remedies_table(explanation.remedies));
  return text + section("Eager limit", advice_text(explanation.eager_limits));
}

Table explanation_csv(const Explanation& explanation) {
  std::vector<std::string> headings{"run", "figure", "unit", "measured", "bottleneck", "time"};
  for (std::size_t i = 0; i < path_part_count; ++i)
    headings.emplace_back(name_of(static_cast<PathPart>(i)));
  Table table(headings);
  for (const ExplainedRun& run : explanation.runs) {
    const Breakdown& breakdown = run.breakdown;
    const bool hung = run.figure.hung;
    std::vector<Cell> row{run.label,
                          hung ? Cell() : shown_figure(run.figure),
                          run.figure.unit,
                          run.measured ? Cell(*run.measured, "") : Cell(),
                          hung ? "" : std::string(name_of(breakdown.bottleneck.kind)),
                          breakdown.result.report.time};
    row.insert(row.end(), breakdown.whole.parts.begin(), breakdown.whole.parts.end());
    table.add(std::move(row));
  }
  return table;
}

}  // namespace weft
