#include "report/explain/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "report/explain/terms.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

Json path_json(const CriticalPath& path) {
  Json parts = Json::object();
  for (const PathPart part : path.ranked()) parts.add(std::string(name_of(part)), path[part]);
  return parts;
}

std::string leading_parts(const CriticalPath& path) {
  std::vector<std::string> items;
  for (const PathPart part : path.ranked()) {
    if (items.size() == 2 || (!items.empty() && path.share(part) < 0.1)) break;
    items.push_back(fmt::format("{} {:.0f}%", spaced(name_of(part)), 100 * path.share(part)));
  }
  return join(views_of(items), ", ");
}

Table protocols_table(const Breakdown& breakdown) {
  // Without shared memory, the ranks of one node talk through the network's channel too.
  const char* network = breakdown.result.shape.nodes == 1 ? "loopback" : "network";
  Table table;
  for (const ProtocolUse& use : breakdown.protocols) {
    table.record(
        {{{"sizes", In::people}, size_range(use.smallest, use.largest)},
         {{"on_node", "channel"}, Cell(use.on_node, use.on_node ? "shared memory" : network)},
         {"protocol", use.protocol},
         {{"rendezvous", In::data}, use.rendezvous},
         {{"smallest", In::data}, use.smallest},
         {{"largest", In::data}, use.largest},
         {"messages", use.messages}});
  }
  return table;
}

Json algorithm_json(const AlgorithmUse& use) {
  return Json::object({{"collective", use.collective},
                       {"algorithm", use.algorithm},
                       {"smallest", use.smallest},
                       {"largest", use.largest}});
}

Json ends_json(const Ends& ends) {
  return Json::object({{"from", ends.from}, {"to", ends.to}});
}

Json bystander_json(const Bystander& victim) {
  return ends_json(victim.nodes)
      .add("stopped_at", ends_json(victim.stopped_at))
      .add("held", victim.held);
}

Json back_pressure_json(const BackPressure& one) {
  return Json::object({{"root", ends_json(one.root)},
                       {"senders", one.senders},
                       {"slow_receiver", one.slow_receiver},
                       {"victim_count", one.victim_count},
                       {"victims", array_of(one.victims, bystander_json)}});
}

}  // namespace

Cell judged_cell(const Figure& figure) {
  return {figure.hung || figure.name.empty() ? Json() : Json(figure.value), to_text(figure)};
}

std::vector<RunGroup> run_groups(const Explanation& explanation) {
  std::vector<RunGroup> groups;
  for (std::size_t i = 0; i < explanation.runs.size(); ++i) {
    const std::string title = explanation.diagnosis ? curve_label(explanation.runs[i]) : "";
    if (groups.empty() || groups.back().title != title) groups.push_back({title, i});
    groups.back().end = i + 1;
  }
  return groups;
}

std::vector<Result> results_of(const ProfiledRuns& runs) {
  std::vector<Result> results;
  results.reserve(runs.size());
  for (const ProfiledRun& run : runs) results.push_back(run.result());
  return results;
}

Json explained_run_json(const ProfiledRun& run) {
  const Breakdown& breakdown = run.breakdown;
  const Bottleneck& limit = breakdown.bottleneck;
  Json timed;
  if (breakdown.timed) {
    timed =
        Json::object({{"time", breakdown.timed->total()}, {"parts", path_json(*breakdown.timed)}});
  }
  Json gains = Json::object();
  for (const Gain& gain : run.gains) gains.add(gain.name, gain.saved);
  return Json::object(
      {{"label", run.label},
       {"params", params_json(breakdown.result)},
       {"status", breakdown.result.status()},
       {"time", breakdown.result.report.time},
       {"parts", path_json(breakdown.whole)},
       {"timed", timed},
       {"figure", Json::object({{"name", run.figure.name},
                                {"value", judged_cell(run.figure).value()},
                                {"unit", run.figure.unit},
                                {"measured", run.measured}})},
       {"bottleneck", run.figure.hung ? Json()
                                      : Json::object({{"kind", std::string(name_of(limit.kind))},
                                                      {"share", limit.share},
                                                      {"detail", limit_text(limit)}})},
       {"protocols", protocols_table(breakdown).json()},
       {"algorithms", array_of(breakdown.algorithms, algorithm_json)},
       {"back_pressure", array_of(run.back_pressure, back_pressure_json)},
       {"gains", gains}});
}

Table runs_csv(const ProfiledRuns& runs) {
  Table table;
  for (const ProfiledRun& run : runs) {
    const Breakdown& breakdown = run.breakdown;
    std::vector<Table::Entry> row{
        {"run", run.label},
        {"figure", judged_cell(run.figure)},
        {"unit", run.figure.unit},
        {"measured", run.measured},
        {"bottleneck", run.figure.hung ? "" : name_of(breakdown.bottleneck.kind)},
        {"time", breakdown.result.report.time}};
    for (std::size_t i = 0; i < path_part_count; ++i)
      row.push_back({std::string(name_of(static_cast<PathPart>(i))), breakdown.whole.parts.at(i)});
    table.record(std::move(row));
  }
  return table;
}

Document runs_tables(const Explanation& explanation) {
  Document tables;
  for (const auto& [title, first, end] : run_groups(explanation)) {
    Table table({"run", spaced(explanation.runs[first].figure.name), "measured", "method", "limit",
                 "longest parts"});
    for (std::size_t i = first; i < end; ++i) {
      const ProfiledRun& run = explanation.runs[i];
      Figure measured = run.measured_figure();
      measured.hung = false;
      table.add({run.label.substr(title.empty() ? 0 : title.size() + 2), judged_cell(run.figure),
                 run.measured ? judged_cell(measured) : Cell(), method_text(run.breakdown),
                 run.figure.hung ? "" : name_of(run.breakdown.bottleneck.kind),
                 leading_parts(run.breakdown.path())});
    }
    if (!title.empty()) tables.heading(title);
    tables.table(std::move(table));
  }
  return tables;
}

Document lone_run_sections(const ProfiledRun& run) {
  constexpr double bar_width = 20;
  const Breakdown& breakdown = run.breakdown;
  const CriticalPath& path = breakdown.path();
  Table parts({"part", "time", "share", "", "spent in"});
  for (const PathPart part : path.ranked()) {
    const auto bar = static_cast<std::size_t>(std::lround(path.share(part) * bar_width));
    parts.add({spaced(name_of(part)), run.time_in(part), share_cell(path.share(part)),
               std::string(bar, '#'), meaning_of(part, breakdown.on_gpus())});
  }
  if (path.total() > Time()) {
    parts.add({"total", run.basis, share_cell(1), "",
               run.figure.is_rate ? "for each message, at " + to_text(run.figure) : ""});
  }
  Document sections;
  sections.section("Critical path").table(std::move(parts));
  if (breakdown.timed) {
    sections.note(fmt::format("This is the timed part, which is {} of a run of {}.",
                              to_text(path.total()), to_text(breakdown.whole.total())));
  }
  std::string algorithms;
  for (const AlgorithmUse& use : breakdown.algorithms) {
    const std::string sizes =
        use.largest == Bytes() ? "" : " of " + size_range(use.smallest, use.largest);
    algorithms += fmt::format("{}{}: {}\n", use.collective, sizes, use.algorithm);
  }
  return sections.section("Protocols").table(protocols_table(breakdown)).text(algorithms);
}

Table path_changes_table(const Explanation& explanation) {
  if (explanation.runs.size() != 2 || explanation.diagnosis) return {};
  const ProfiledRun& first = explanation.runs[0];
  const ProfiledRun& second = explanation.runs[1];
  if (first.figure.hung || second.figure.hung) return {};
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

Table gains_table(const ProfiledRuns& runs) {
  std::vector<std::string> headings{"10% better"};
  for (const ProfiledRun& run : runs) {
    if (run.gains.empty() || run.gains.size() != runs.front().gains.size()) return {};
    headings.push_back(runs.size() == 1 ? "time saved" : run.label);
  }
  Table table(headings);
  for (std::size_t i = 0; i < runs.front().gains.size(); ++i) {
    std::vector<Cell> row{spaced(runs.front().gains[i].name)};
    for (const ProfiledRun& run : runs) row.push_back(share_cell(run.gains[i].saved));
    table.add(std::move(row));
  }
  return table;
}

Table back_pressure_table(const ProfiledRuns& runs) {
  const bool alone = runs.size() == 1;
  Table table({"run", "congested link", "senders", "victim", "stopped at", "waits"});
  for (const ProfiledRun& run : runs) {
    for (const BackPressure& one : run.back_pressure) {
      for (const Bystander& victim : one.victims) {
        if (!alone && &victim != &run.back_pressure.front().victims.front()) break;
        table.add({alone ? "" : run.label, link_text(one.root), one.senders,
                   victim.nodes.from + " to " + victim.nodes.to, link_text(victim.stopped_at),
                   victim.held});
      }
    }
  }
  return table;
}

}  // namespace weft
