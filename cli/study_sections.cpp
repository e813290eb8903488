#include "cli/study_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/wording.hpp"
#include "analysis/study/uncertainty.hpp"
#include "analysis/study/wording.hpp"
#include "cli/paragraph.hpp"
#include "input/text.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

using Figure = std::optional<double>;

Cell factor_cell(Figure factor) {
  return factor ? Cell(*factor, factor_text(*factor)) : Cell();
}

Cell share_cell(Figure share, const char* sign = "") {
  if (!share) return {};
  const double shown = std::abs(*share) < 0.0005 ? 0 : 100 * *share;
  return {*share, fmt::format("{}{:.{}f}%", shown > 0 ? sign : "", shown, shown < 9.95 ? 1 : 0)};
}

Cell price_cell(const Offer& offer) {
  return offer.price ? Cell(*offer.price, money_text(*offer.price, offer.study->currency)) : Cell();
}

Cell ratio_cell(const Offer& offer) {
  const Figure ratio = oversubscription_of(offer.platform);
  return ratio ? Cell(*ratio, fmt::format("{:.3g}:1", *ratio)) : Cell();
}

/// Without the columns in which no row has anything.
Table without_blank_columns(const std::vector<std::string>& headings,
                            std::vector<std::vector<Cell>> rows) {
  Table table(headings);
  for (auto& row : rows) table.add(std::move(row));
  return table;
}

std::string marks_of(const Standing& standing) {
  std::vector<std::string_view> marks;
  for (const WorkloadRun& run : standing.offer->runs) {
    if (!run.outcome.ok() && marks.empty()) marks.emplace_back(run.outcome.failure());
  }
  if (standing.offer->fit.failed) marks.emplace_back("failed fit");
  if (!standing.offer->within_budget()) marks.emplace_back("over budget");
  if (standing.unbeaten) marks.emplace_back("unbeaten");
  if (standing.basis.kind != Basis::Kind::calibrated) marks.emplace_back("assumed");
  if (!standing.basis.extrapolations.empty()) marks.emplace_back("extrapolated");
  return join(marks, ", ");
}

StudySection budget_section(const Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<std::vector<Cell>> rows;
  std::size_t tried = 0;
  for (const BudgetSearch& search : comparison.searches) {
    tried += search.tried().size();
    std::map<int, std::vector<const Offer*>> by_design;
    for (const Offer* offer : search.tried())
      by_design[offer->design.oversubscription].push_back(offer);
    for (const auto& [ratio, offers] : by_design) {
      const Offer* best = fastest_of(offers);
      // A cluster that fits one switch is the same at every ratio.
      const Offer* first = search.best();
      if (best == nullptr || (best != first && best->price == first->price &&
                              best->log_speed() == first->log_speed())) {
        continue;
      }
      rows.push_back({search.candidate().name, ratio_cell(*best), best->nodes,
                      factor_cell(comparison.speed_up(*best)), price_cell(*best),
                      best == search.best() ? "its best" : ""});
    }
  }
  if (rows.empty()) return {};
  return {.title = "Within " + money_text(study.budget.value_or(0), study.currency),
          .table = without_blank_columns(
              {"candidate", "oversubscription", "nodes", "speed-up", "price", ""}, std::move(rows)),
          .note = fmt::format("The fastest size of each, of {} clusters tried.", tried)};
}

StudySection break_even_section(const Comparison& comparison) {
  if (comparison.break_evens.empty()) return {};
  StudySection section{.title = "A dearer network, or more nodes?"};
  Table table({"dearer", "nodes", "price", "cheaper", "nodes", "price", "dearer's speed", ""});
  for (const BreakEven& pair : comparison.break_evens) {
    section.points.push_back(break_even_text(pair));
    for (const Contest& contest : pair.contests()) {
      table.add({pair.dearer().name, contest.dearer->nodes, price_cell(*contest.dearer),
                 pair.cheaper().name, contest.cheaper->nodes, price_cell(*contest.cheaper),
                 factor_cell(contest.advantage()), contest.close ? "too close to call" : ""});
    }
  }
  section.table = std::move(table);
  section.note =
      "The cheaper network has as many nodes as the same money buys, or fewer if that is faster. "
      "The dearer cluster's speed is over the cheaper one's. To win, it must also make up for any "
      "money that the other leaves unspent.";
  return section;
}

StudySection runs_section(const Comparison& comparison) {
  StudySection section{.title = "Run times, and what limits them"};
  for (const Offer* offer : comparison.finalists) section.points.push_back(limits_text(*offer));
  std::vector<std::vector<Cell>> rows;
  for (std::size_t w = 0; w < comparison.study->workloads.size(); ++w) {
    for (const Standing& standing : comparison.standings) {
      const Offer& offer = *standing.offer;
      const WorkloadRun& run = offer.runs[w];
      const bool ok = run.outcome.ok();
      const auto slow = offer.slow_cable_cost(w);
      rows.push_back({comparison.study->workloads[w].name, offer.design.name(), offer.nodes,
                      ok ? Cell(run.outcome.time) : Cell(run.outcome.failure()),
                      share_cell(time_uncertainty(offer, w)),
                      ok ? share_cell(run.outcome.communicating) : Cell(),
                      run.outcome.network_limit,
                      slow ? share_cell(slow->extra_time, "+") : Cell()});
    }
  }
  section.table = without_blank_columns({"workload", "candidate", "nodes", "time", "+/-",
                                         "communicating", "limited by", "one slow cable"},
                                        std::move(rows));
  return section;
}

StudySection bill_section(const Comparison& comparison) {
  std::vector<std::vector<Cell>> rows;
  for (const Standing& standing : comparison.standings) {
    const Offer& offer = *standing.offer;
    const Bill& bill = offer.bill;
    rows.push_back(
        {offer.design.name(), bill.nodes, bill.adapters, bill.switches,
         bill.spines > 0 ? Cell(bill.spines) : Cell(), bill.cables, ratio_cell(offer),
         price_cell(offer),
         offer.power ? Cell(*offer.power, fmt::format("{:.1f} kW", *offer.power / 1000)) : Cell()});
  }
  return {.title = "Bill of materials",
          .table =
              without_blank_columns({"candidate", "nodes", "adapters", "switches", "of them spines",
                                     "cables", "oversubscription", "price", "power"},
                                    std::move(rows))};
}

}  // namespace

StudySection ranking_section(const Comparison& comparison) {
  StudySection section{.title = "Ranking"};
  for (const Tie& tie : comparison.ties) section.points.push_back(tie_text(tie));
  std::vector<std::vector<Cell>> rows;
  for (const Standing& standing : comparison.standings) {
    const Offer& offer = *standing.offer;
    rows.push_back({offer.design.name(), offer.nodes, factor_cell(standing.speed_up),
                    &offer == comparison.baseline ? Cell() : share_cell(standing.uncertainty),
                    offer.finishes() ? share_cell(offer.communicating()) : Cell(),
                    price_cell(offer), factor_cell(standing.work_per_money), marks_of(standing)});
  }
  section.table = without_blank_columns(
      {"candidate", "nodes", "speed-up", "+/-", "communicating", "price", "work/money", ""},
      std::move(rows));
  if (comparison.baseline == nullptr) return section;
  section.note = fmt::format("Relative to {}.", comparison.baseline->name());
  if (std::ranges::any_of(comparison.standings, &Standing::unbeaten)) {
    section.note += " Unbeaten: no other is cheaper and as fast, or as cheap and clearly faster.";
  }
  return section;
}

StudySection acceptance_section(const Comparison& comparison, const AcceptanceSheet& sheet) {
  Table table({"benchmark", "size", "expected", "accept", "limit", "unit"});
  for (const AcceptanceFigure& figure : sheet.figures) {
    if (!figure.outcome.ok()) continue;
    table.add({figure.benchmark, figure.size, Cell(figure.expected()),
               figure.is_rate ? "at least" : "at most", Cell(figure.limit()), figure.unit()});
  }
  const Offer& offer = *sheet.offer;
  const Basis& basis = comparison.standing_of(offer).basis;
  std::vector<std::string> sentences{standing_text(comparison, offer),
                                     "The figures are between two nodes on one switch; repeat the "
                                     "runs so that every node is tried."};
  if (basis.kind != Basis::Kind::calibrated || basis.other_hardware) {
    sentences.emplace_back(
        "They were not measured on this hardware, so agree them with the supplier before "
        "ordering.");
  }
  if (offer.fit.median_error > AcceptanceSheet::tolerance / 2) {
    sentences.push_back(
        fmt::format("The fit itself is {} off its measurements, so a sound delivery may miss them.",
                    percent_text(offer.fit.median_error)));
  }
  sentences.push_back(fmt::format(
      "`weft compare --acceptance DIR` writes a sheet for each candidate, and {}.yaml for these "
      "commands:",
      sheet.stem));
  std::erase(sentences, "");
  return {.title = "Acceptance sheet for " + offer.name(),
          .table = std::move(table),
          .note = join(views_of(sentences), " "),
          .commands = sheet.commands()};
}

std::vector<StudySection> detail_sections(const Comparison& comparison) {
  std::vector<StudySection> sections{budget_section(comparison), break_even_section(comparison),
                                     runs_section(comparison), bill_section(comparison)};
  if (!comparison.sheets.empty())
    sections.push_back(acceptance_section(comparison, comparison.sheets.front()));
  sections.push_back({"Assumptions", assumptions(comparison)});
  std::erase_if(sections, [](const StudySection& section) { return section.title.empty(); });
  return sections;
}

std::string section_text(const StudySection& section) {
  std::string text = section.title + "\n";
  if (section.table) text += "\n" + rendered(*section.table);
  if (!section.note.empty()) text += "\n" + paragraph(section.note);
  if (!section.points.empty()) text += "\n";
  for (const std::string& point : section.points) text += paragraph(point, "- ");
  return section.commands.empty() ? text : text + "\n" + section.commands;
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = paragraph(recommendation(comparison));
  const std::vector<std::string> cautions = reservations(comparison);
  if (!cautions.empty()) text += "\n" + paragraph(join(views_of(cautions), " "));
  text += "\n" + section_text(ranking_section(comparison));
  for (const StudySection& section : detail_sections(comparison))
    text += "\n" + section_text(section);
  return text;
}

}  // namespace weft
