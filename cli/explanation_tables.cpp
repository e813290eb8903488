#include "cli/explanation_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/explain/wording.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

std::string leading_parts(const CriticalPath& path) {
  std::vector<std::string> items;
  for (const PathPart part : path.ranked()) {
    if (items.size() == 2 || (!items.empty() && path.share(part) < 0.1)) break;
    items.push_back(fmt::format("{} {:.0f}%", spaced(name_of(part)), 100 * path.share(part)));
  }
  return join(views_of(items), ", ");
}

std::string shell_word(const std::string& word) {
  if (word.find_first_of(" []{}'\"$`\\;&|<>()*?#~!") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

Cell share_cell(double share) {
  return {share, percent_text(share)};
}

Cell shown_figure(const Figure& figure) {
  return {figure.value, figure.text()};
}

std::string measurement_of(const Explanation& explanation, const ExplainedRun& run) {
  return explanation.diagnosis ? run.label.substr(0, run.label.rfind(',')) : "";
}

std::vector<TitledTable> runs_tables(const Explanation& explanation) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  const bool measured =
      std::ranges::any_of(runs, [](const auto& run) { return run.measured.has_value(); });
  std::vector<TitledTable> tables;
  for (auto run = runs.begin(); run != runs.end();) {
    const std::string title = measurement_of(explanation, *run);
    std::vector<std::string> headings{"run", spaced(run->figure.name)};
    if (measured) headings.emplace_back("measured");
    headings.insert(headings.end(), {"method", "limit", "longest parts"});
    Table table(headings);
    for (; run != runs.end() && measurement_of(explanation, *run) == title; ++run) {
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
    tables.push_back({title, std::move(table)});
  }
  return tables;
}

std::optional<Table> changes_table(const ExplainedRun& first, const ExplainedRun& second) {
  if (first.figure.hung || second.figure.hung) return std::nullopt;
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
  return table;
}

std::optional<Table> gains_table(const std::vector<ExplainedRun>& runs) {
  std::vector<std::string> headings{"10% better"};
  for (const ExplainedRun& run : runs) {
    if (run.gains.empty() || run.gains.size() != runs.front().gains.size()) return std::nullopt;
    headings.push_back(label_of(run, "time saved"));
  }
  if (runs.size() == 1) headings.back() = "time saved";
  Table table(headings);
  for (std::size_t i = 0; i < runs.front().gains.size(); ++i) {
    std::vector<Cell> row{spaced(runs.front().gains[i].name)};
    for (const ExplainedRun& run : runs) row.push_back(share_cell(run.gains[i].saved));
    table.add(std::move(row));
  }
  return table;
}

std::optional<Table> remedies_table(const std::vector<Experiment>& remedies) {
  if (remedies.empty()) return std::nullopt;
  Table table({"time saved", spaced(remedies.front().first.name), "change"});
  for (const Experiment& remedy : remedies)
    table.add({share_cell(remedy.removed), shown_figure(remedy.second), change_text(remedy)});
  return table;
}

std::optional<Table> back_pressure_table(const std::vector<ExplainedRun>& runs) {
  const bool alone = runs.size() == 1;
  std::vector<std::string> headings{"congested link", "senders", "victim", "stopped at", "waits"};
  if (!alone) headings.insert(headings.begin(), "run");
  std::optional<Table> table;
  for (const ExplainedRun& run : runs) {
    for (const BackPressure& one : run.back_pressure) {
      for (const Bystander& victim : one.victims) {
        if (!alone && &victim != &run.back_pressure.front().victims.front()) break;
        std::vector<Cell> row{link_text(one.root), one.senders,
                              victim.nodes.from + " to " + victim.nodes.to,
                              link_text(victim.stopped_at), victim.held};
        if (!alone) row.insert(row.begin(), run.label);
        (table ? *table : table.emplace(headings)).add(std::move(row));
      }
    }
  }
  return table;
}

std::string repeat_text(const std::vector<std::string>& settings) {
  std::string text = "To repeat it:";
  for (const std::string& setting : settings) text += " --set " + shell_word(setting);
  return text + "\n";
}

}  // namespace weft
