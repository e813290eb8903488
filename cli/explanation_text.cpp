#include "cli/explanation_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/wording.hpp"
#include "analysis/hang_report.hpp"
#include "cli/result_text.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t bar_width = 20;

/// Folded to the page. Lines after the first are indented as far as `lead` reaches.
std::string paragraph(const std::string& text, const std::string& lead = "") {
  std::string folded = lead;
  std::size_t column = lead.size();
  for (const std::string_view word : split_words(text)) {
    if (column > lead.size()) {
      const bool fits = column + 1 + word.size() <= page_width;
      folded += fits ? " " : "\n" + std::string(lead.size(), ' ');
      column = fits ? column + 1 : lead.size();
    }
    folded += word;
    column += word.size();
  }
  return folded + "\n";
}

std::string section(const std::string& title, const std::string& body) {
  return body.empty() ? ""
                      : fmt::format("\n{}\n{}\n{}", title, std::string(title.size(), '-'), body);
}

std::string spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

Cell share_cell(double share) {
  return {share, percent_text(share)};
}

Cell shown_figure(const Figure& figure) {
  return {figure.value, figure.text()};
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
  if (!run.breakdown.timed) return table.aligned();
  return table.aligned() + fmt::format("This is the timed part, which is {} of a run of {}.\n",
                                       to_text(path.total()), to_text(run.breakdown.whole.total()));
}

std::string changes_table(const ExplainedRun& first, const ExplainedRun& second) {
  if (first.figure.hung || second.figure.hung) return "";
  Table table({"part", first.label, second.label, "change"});
  const auto add = [&](const std::string& name, Time before, Time after) {
    const Time change = after - before;
    const std::string shown =
        change < Time() ? "-" + to_text(Time() - change) : "+" + to_text(change);
    table.add({name, before, after, Cell(change.in_seconds(), change == Time() ? "" : shown)});
  };
  std::vector<PathPart> parts;
  for (std::size_t i = 0; i < path_part_count; ++i) {
    const auto part = static_cast<PathPart>(i);
    if (first.time_in(part) + second.time_in(part) > Time()) parts.push_back(part);
  }
  std::ranges::stable_sort(parts, std::greater(), [&](PathPart part) {
    return std::abs((first.time_in(part) - second.time_in(part)).count());
  });
  for (const PathPart part : parts)
    add(spaced(name_of(part)), first.time_in(part), second.time_in(part));
  add(first.figure.is_rate ? "each message" : spaced(first.figure.name), first.basis, second.basis);
  return table.aligned();
}

std::string size_range(Bytes smallest, Bytes largest) {
  return smallest == largest ? to_text(largest) : to_text(smallest) + " to " + to_text(largest);
}

std::string protocols_table(const Breakdown& breakdown) {
  Table table({"sizes", "between", "protocol", "messages"});
  for (const ProtocolUse& use : breakdown.protocols) {
    table.add({size_range(use.smallest, use.largest), use.on_node ? "cores" : "nodes", use.protocol,
               use.messages});
  }
  std::string text = breakdown.protocols.empty() ? "" : table.aligned();
  for (const AlgorithmUse& use : breakdown.algorithms) {
    const std::string sizes =
        use.largest == Bytes() ? "" : " of " + size_range(use.smallest, use.largest);
    text += paragraph(fmt::format("{}{}: {}", use.collective, sizes, use.algorithm));
  }
  return text;
}

std::string gains_table(const std::vector<ExplainedRun>& runs) {
  std::vector<std::string> headings{"10% better"};
  for (const ExplainedRun& run : runs) {
    if (run.gains.empty() || run.gains.size() != runs.front().gains.size()) return "";
    headings.push_back(label_of(run, "time saved"));
  }
  if (runs.size() == 1) headings.back() = "time saved";
  Table table(headings);
  for (std::size_t i = 0; i < runs.front().gains.size(); ++i) {
    std::vector<Cell> row{spaced(runs.front().gains[i].name)};
    for (const ExplainedRun& run : runs) row.push_back(share_cell(run.gains[i].saved));
    table.add(std::move(row));
  }
  return table.aligned();
}

std::string remedies_table(const std::vector<Experiment>& remedies) {
  if (remedies.empty()) return "";
  Table table({"change", remedies.front().first.name, "time saved"});
  for (const Experiment& remedy : remedies)
    table.add({change_text(remedy), shown_figure(remedy.second), share_cell(remedy.removed)});
  return table.aligned();
}

std::string leading_parts(const CriticalPath& path) {
  std::vector<std::string> items;
  for (const PathPart part : path.ranked()) {
    if (items.size() == 2 || (!items.empty() && path.share(part) < 0.1)) break;
    items.push_back(fmt::format("{} {:.0f}%", spaced(name_of(part)), 100 * path.share(part)));
  }
  return join(views_of(items), ", ");
}

/// Runs of different benchmarks, as measurements have, go in tables of their own.
std::string runs_tables(const Explanation& explanation) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  const bool measured =
      std::ranges::any_of(runs, [](const auto& run) { return run.measured.has_value(); });
  const auto title_of = [&](const ExplainedRun& run) {
    return explanation.diagnosis ? run.label.substr(0, run.label.rfind(',')) : "";
  };
  std::string text;
  for (auto run = runs.begin(); run != runs.end();) {
    const std::string title = title_of(*run);
    std::vector<std::string> headings{"run", spaced(run->figure.name)};
    if (measured) headings.emplace_back("measured");
    headings.insert(headings.end(), {"method", "limit", "longest parts"});
    Table table(headings);
    for (; run != runs.end() && title_of(*run) == title; ++run) {
      std::vector<Cell> row{run->label.substr(title.empty() ? 0 : title.size() + 2),
                            shown_figure(run->figure)};
      Figure figure = run->figure;
      figure.value = run->measured.value_or(0);
      figure.hung = false;
      if (measured) row.push_back(run->measured ? shown_figure(figure) : Cell());
      const Breakdown& breakdown = run->breakdown;
      row.insert(row.end(),
                 {method_text(breakdown),
                  run->figure.hung ? "" : std::string(name_of(breakdown.bottleneck.kind)),
                  leading_parts(breakdown.path())});
      table.add(std::move(row));
    }
    text += (text.empty() ? "" : "\n") + (title.empty() ? "" : title + "\n") + table.aligned();
  }
  return text;
}

std::string shell_word(const std::string& word) {
  if (word.find_first_of(" []{}'\"$`\\;&|<>()*?#~!") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string repeat_text(const std::vector<std::string>& settings) {
  std::string text = "To repeat it:";
  for (const std::string& setting : settings) text += " --set " + shell_word(setting);
  return text + "\n";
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
    if (run.figure.hung) return text + section("The hang", describe_hang(run.breakdown.result));
    text += section("Critical path", parts_table(run));
    text += section("Protocols", protocols_table(run.breakdown));
  } else {
    text += section("Runs", runs_tables(explanation));
    if (runs.size() == 2 && !explanation.diagnosis)
      text += section("Critical path", changes_table(runs[0], runs[1]));
  }
  for (std::size_t i = 0; i < explanation.findings.size(); ++i) {
    const Finding& finding = explanation.findings[i];
    const bool alone = explanation.findings.size() == 1;
    const std::string number = alone ? std::string() : fmt::format("{}. ", i + 1);
    text += section(fmt::format("{}The {}", number, name_of(finding.kind)),
                    finding_text(finding, alone));
  }
  text += section("Sensitivity", gains_table(runs));
  text += section("Single changes that help", remedies_table(explanation.remedies));
  return text + section("Eager limit", advice_text(explanation.eager_limits));
}

std::string explanation_csv(const Explanation& explanation) {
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
  return table.csv();
}

}  // namespace weft
