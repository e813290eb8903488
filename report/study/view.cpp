#include "report/study/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/study/uncertainty.hpp"
#include "input/text.hpp"
#include "report/ranges.hpp"
#include "report/study/sections.hpp"
#include "report/study/wording.hpp"

namespace weft {
namespace {

using Entries = std::vector<Table::Entry>;

Entries joined(const std::vector<Entries>& parts) {
  Entries all;
  for (const Entries& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Cell factor_cell(std::optional<double> factor) {
  return factor ? Cell(*factor, factor_text(*factor)) : Cell();
}

/// For people, the one figure that the ranking goes by.
Table::Entry cost_entry(const Offer& offer) {
  return {{cost_name(*offer.study), In::people}, money_cell(offer.cost, *offer.study)};
}

Cell power_cell(const Offer& offer) {
  return offer.power ? Cell(*offer.power, fmt::format("{:.1f} kW", *offer.power / 1000)) : Cell();
}

Cell deviation_cell(const std::optional<Range>& range) {
  return range ? Cell(deviation_of(*range)) : Cell();
}

/// Marks a figure that no run at full size gave.
Cell rough_if(bool is_rough, const Cell& cell) {
  return is_rough && !cell.shown().empty() ? Cell(cell.value(), "~" + cell.shown()) : cell;
}

Cell slow_cable_cell(const std::optional<SlowCableCost>& cost) {
  return cost ? rough_if(cost->from_load, share_cell(cost->extra_time, "+")) : Cell();
}

Cell network_limit_cell(const WorkloadRun& run) {
  const std::optional<Bottleneck> limit = run.network_limit();
  if (!limit) return {Json(), "not worked out"};
  return rough_if(run.is_large, limit->share > 0 ? Cell(name_of(limit->kind)) : Cell());
}

const char* trial_status(const TrialOutcome& outcome) {
  if (outcome.status == TrialOutcome::Status::out_of_memory) return "out-of-memory";
  return outcome.ok() ? "ok" : "deadlock";
}

/// What tells one cluster from another. Its name and size are in every format.
Entries offer_entries(const Offer& offer, In in) {
  const std::optional<double> ratio = oversubscription_of(offer.platform);
  return {
      {"candidate", Cell(offer.design.candidate->name, offer.design.name())},
      {"nodes", offer.nodes},
      {{"oversubscription", in}, ratio ? Cell(*ratio, fmt::format("{:.3g}:1", *ratio)) : Cell()},
      {{"price", in}, money_cell(offer.price, *offer.study)},
      {{"total_cost", cost_name(*offer.study),
        in == In::all && offer.design.candidate->cost_of_a_watt > 0 ? In::people | In::json
                                                                    : In::json},
       money_cell(offer.cost, *offer.study)}};
}

Json offer_json(const Offer& offer) {
  Json object = Json::object();
  for (const auto& [column, cell] : offer_entries(offer, In::data))
    object.add(column.key, cell.value());
  return object;
}

Entries bill_entries(const Offer& offer, In in) {
  const Bill& bill = offer.bill;
  return {{{"adapters", in}, bill.adapters},
          {{"switches", in}, bill.switches},
          {{"spines", "of them spines", in}, bill.spines > 0 ? Cell(bill.spines) : Cell(0, "")},
          {{"cables", in}, bill.cables},
          {{"power", in}, power_cell(offer)}};
}

Entries run_entries(const Comparison& comparison, const Standing& standing, std::size_t w) {
  const Offer& offer = *standing.offer;
  const WorkloadRun& run = offer.runs[w];
  const TrialOutcome& outcome = run.outcome;
  const std::string& workload = comparison.study->workloads[w].name;
  const bool ok = outcome.ok();
  const std::optional<ResourceKind> limit = run.limit();
  const std::optional<Range> range = range_of_time(offer, w);
  return joined(
      {{{{"workload", In::people}, workload}},
       offer_entries(offer, In::data),
       {{{"workload", In::data}, workload},
        {{"ranks", In::data}, outcome.ranks},
        {{"status", In::data}, trial_status(outcome)},
        {"time", ok ? Cell(outcome.time) : Cell(Json(), failure_text(outcome))},
        {{"range", In::people | In::json}, time_range_cell(range)},
        {{"uncertainty", In::data}, deviation_cell(range)},
        {{"communication_share", "communicating"},
         ok ? rough_if(run.is_large, share_cell(outcome.communicating)) : Cell()},
        {{"speedup", In::data}, comparison.speed_up(offer, w)},
        {{"bottleneck", In::data}, limit ? Cell(name_of(*limit)) : Cell()},
        {{"communication_bottleneck", "limited by"}, network_limit_cell(run)},
        {{"degraded_link_cost", "one slow cable"}, slow_cable_cell(offer.slow_cable_cost(w))}},
       bill_entries(offer, In::data),
       {{{"overall_speedup", In::data}, standing.speed_up},
        {{"work_per_money", In::data}, standing.work_per_money},
        {{"unbeaten", In::data}, standing.unbeaten},
        {{"basis", In::data}, name_of(standing.basis.kind)},
        {{"extrapolated", In::data}, !standing.basis.extrapolations.empty()},
        {{"seeds", In::data}, std::max<std::size_t>(1, outcome.draws.size())},
        {{"repeated", In::data}, !run.is_large},
        {{"smaller_job_nodes", "smaller job"},
         run.has_smaller_job()
             ? Cell(run.smaller.outcome.nodes, count_of(run.smaller.outcome.nodes, "node"))
             : Cell()},
        {{"extrapolated_to", In::json}, Json(extrapolated_to({outcome.circumstances.get()}))}},
       range_entries("time", range),
       range_entries("overall_speedup", standing.range),
       {{{"total_cost", In::csv}, money_cell(offer.cost, *offer.study)}}});
}

/// A row for each workload on each cluster. People compare clusters, so they get them together.
Table results_table(const Comparison& comparison, bool by_workload) {
  const std::size_t clusters = comparison.standings.size();
  const std::size_t workloads = comparison.study->workloads.size();
  Table table;
  for (std::size_t i = 0; i < clusters * workloads; ++i) {
    table.record(run_entries(comparison,
                             comparison.standings[by_workload ? i % clusters : i / workloads],
                             by_workload ? i / clusters : i % workloads));
  }
  return table;
}

Entries standing_entries(const Standing& standing) {
  const Offer& offer = *standing.offer;
  const auto failed =
      std::ranges::find_if_not(offer.runs, &TrialOutcome::ok, &WorkloadRun::outcome);
  const bool ok = failed == offer.runs.end();
  std::vector<std::string_view> marks;
  if (!ok) marks.emplace_back(failure_text(failed->outcome));
  if (offer.fit.failed) marks.emplace_back("failed fit");
  if (!offer.within_budget()) marks.emplace_back("over budget");
  if (standing.unbeaten) marks.emplace_back("unbeaten");
  if (standing.basis.kind != Basis::Kind::calibrated) marks.emplace_back("assumed");
  if (!standing.basis.extrapolations.empty()) marks.emplace_back("extrapolated");
  return joined(
      {offer_entries(offer, In::data),
       bill_entries(offer, In::data),
       {{{"status", In::data}, ok ? "ok" : trial_status(failed->outcome)},
        {{"speedup", "speed-up"}, factor_cell(standing.speed_up)},
        {"range", range_cell(standing.range)},
        {{"uncertainty", In::data}, deviation_cell(standing.range)},
        {{"communication_share", "communicating"},
         ok ? rough_if(offer.has_large_run(), share_cell(offer.communicating())) : Cell()},
        cost_entry(offer),
        {{"work_per_money", "work/money"}, factor_cell(standing.work_per_money)},
        {{"work_per_money_range", In::data}, range_cell(standing.work_per_money_range)},
        {{"", In::people}, join(marks, ", ")},
        {{"unbeaten", In::data}, standing.unbeaten},
        {{"within_budget", In::data}, offer.within_budget()},
        {{"limits", In::data}, ok ? Cell(limits_text(offer)) : Cell()},
        {{"degraded_link_cost", In::data}, slow_cable_cell(offer.slow_cable_cost())},
        {{"basis", In::data}, name_of(standing.basis.kind)},
        {{"fit_error", In::data},
         offer.fit.median_error > 0 ? Cell(offer.fit.median_error) : Cell()},
        {"extrapolations", Json(extrapolations_text(standing.basis))},
        {"assumed", Json(standing.basis.assumed_keys)}}});
}

Document narrowing_part(const Comparison& comparison) {
  Document part;
  const std::string text = narrowing_text(comparison);
  if (!comparison.narrowing || comparison.verdict.decided())
    return part.text(text).data("next_run", {});
  const auto& [run, on, margin, also_on, margin_with_both] = *comparison.narrowing;
  const std::vector<std::string> commands = narrowing_commands(comparison, *comparison.narrowing);
  return part.text(text)
      .preformatted(join(views_of(commands), "\n"))
      .data("next_run", Json::object({{"candidate", on->design.candidate->name},
                                      {"benchmarks", run.benchmarks},
                                      {"nodes", run.nodes},
                                      {"per_node", run.per_node},
                                      {"sizes", Json::array({run.smallest, run.largest})},
                                      {"margin", std::expm1(margin)},
                                      {"advice", text},
                                      {"commands", commands}}));
}

Document recommendation_part(const Comparison& comparison) {
  const Study& study = *comparison.study;
  const bool decided = comparison.verdict.decided();
  const bool has_leader =
      !comparison.finalists.empty() && comparison.verdict.kind != StudyVerdict::Kind::failed_fit;
  const std::string advice = recommendation(comparison);
  const std::vector<std::string> cautions = reservations(comparison);
  Document part;
  part.verdict(advice, !decided)
      .text(sentences_text(cautions))
      .data("study", study.name)
      .data("currency", text_or_null(study.currency).value())
      .data("prices_from", text_or_null(study.prices_from).value())
      .data("decided", decided)
      .data("recommendation", advice)
      .data("reservations", cautions)
      .data("recommended", has_leader ? offer_json(*comparison.finalists[0]) : Json())
      .data("baseline", comparison.baseline != nullptr ? offer_json(*comparison.baseline) : Json());
  if (!decided) return part;
  const Offer& best = *comparison.finalists.front();
  return part.field("", "nodes", best.nodes, In::page)
      .field("", "switches", best.bill.switches, In::page)
      .field("", "price", money_cell(best.price, study), In::page)
      .field("", "total cost", best.cost > best.price ? money_cell(best.cost, study) : Cell(),
             In::page)
      .field("", "power", power_cell(best), In::page)
      .field("", "time spent communicating",
             rough_if(best.has_large_run(), share_cell(best.communicating())), In::page);
}

Document ranking_section(const Comparison& comparison) {
  Table clusters;
  for (const Standing& standing : comparison.standings) clusters.record(standing_entries(standing));
  std::string note =
      comparison.baseline == nullptr
          ? ""
          : fmt::format(
                "Relative to {}. The real speed-up should lie in its range four times in five.",
                comparison.baseline->name());
  if (std::ranges::any_of(comparison.standings, &Standing::unbeaten))
    note += " Unbeaten: no other is cheaper and as fast, or as cheap and clearly faster.";
  std::vector<std::string> texts;
  Json ties = Json::array();
  for (const Tie& tie : comparison.ties) {
    texts.push_back(tie_text(tie));
    ties.push(Json::array({offer_json(*tie.faster), offer_json(*tie.slower)}));
  }
  return Document()
      .section("Ranking")
      .table("clusters", std::move(clusters))
      .note(note)
      .list(texts)
      .data("ties", ties);
}

Document break_even_section(const Comparison& comparison) {
  Table all;
  std::vector<std::string> texts;
  Json pairs = Json::array();
  bool stops_short = false;
  for (const BreakEven& pair : comparison.break_evens) {
    Table own;
    const auto side = [](const char* key, const Offer& offer) -> Entries {
      return {{key, Cell(offer_json(offer), offer.design.name())},
              {{"nodes", In::people}, offer.nodes},
              cost_entry(offer)};
    };
    for (const Contest& contest : pair.contests()) {
      const Entries row =
          joined({side("dearer", *contest.dearer),
                  side("cheaper", *contest.cheaper),
                  {{{"speed_ratio", "dearer's speed"}, factor_cell(contest.advantage())},
                   {"range", range_cell(range_of_speed(*contest.dearer, *contest.cheaper))},
                   {{"too_close", ""},
                    Cell(contest.close, contest.is_open ? "not worked out"
                                        : contest.close ? "too close to call"
                                                        : "")},
                   {{"worked_out", In::data}, !contest.is_open}}});
      stops_short = stops_short || contest.dearer->has_large_run();
      own.record(row);
      all.record(row);
    }
    texts.push_back(break_even_text(pair));
    pairs.push(Json::object({{"dearer", pair.dearer().name},
                             {"cheaper", pair.cheaper().name},
                             {"wins_from", pair.wins_from()},
                             {"last_loss", pair.last_loss()},
                             {"contests", own.json()}}));
  }
  Document section;
  section.data("break_even", pairs);
  if (texts.empty()) return section;
  if (stops_short) {
    texts.emplace_back(
        "Where runs are large, the cheaper network's further nodes are not simulated, and a result "
        "is given only if they could not change it; --thorough simulates them.");
  }
  return section.section("A dearer network, or more nodes?")
      .table(std::move(all))
      .note(
          "The cheaper network has as many nodes as the same money buys, or fewer if that is "
          "faster. "
          "The dearer cluster's speed is over the cheaper one's. To win, it must also make up for "
          "any "
          "money that the other leaves unspent.")
      .list(texts);
}

Document budget_section(const Comparison& comparison) {
  const Study& study = *comparison.study;
  if (!study.budget) return Document().data("budget", {});
  const auto entries = [&](const Offer& offer, const char* mark = "") {
    return joined({offer_entries(offer, In::all),
                   {{{"speedup", "speed-up"}, factor_cell(comparison.speed_up(offer))},
                    {"range", comparison.baseline == nullptr
                                  ? Cell()
                                  : range_cell(range_of_speed(offer, *comparison.baseline))},
                    {{"", In::people}, mark}}});
  };
  Table finalists;
  for (const Offer* offer : comparison.finalists) finalists.record(entries(*offer));
  Table tried;
  Table fastest;
  for (const BudgetSearch& search : comparison.searches) {
    std::map<int, std::vector<const Offer*>> by_design;
    for (const Offer* offer : search.tried()) {
      tried.record(entries(*offer));
      by_design[offer->design.oversubscription].push_back(offer);
    }
    const Offer* first = search.best();
    for (const auto& [ratio, offers] : by_design) {
      const Offer* best = fastest_of(offers);
      // A cluster that fits one switch is the same at every ratio.
      if (best == nullptr || (best != first && best->price == first->price &&
                              best->log_speed() == first->log_speed())) {
        continue;
      }
      fastest.record(entries(*best, best == first ? "its best" : ""));
    }
  }
  Document section;
  section.data("budget", Json::object({{"amount", study.budget},
                                       {"best", finalists.json()},
                                       {"tried", tried.json()}}));
  if (fastest.rows().empty()) return section;
  return section.section("Within " + money_text(*study.budget, study.currency))
      .table(std::move(fastest))
      .note(fmt::format("The fastest size of each, of {} clusters tried.", tried.rows().size()));
}

Table acceptance_table(const AcceptanceSheet& sheet) {
  Table table;
  for (const AcceptanceFigure& figure : sheet.figures) {
    if (!figure.outcome.ok()) continue;
    table.record({{"benchmark", figure.benchmark},
                  {"size", figure.size},
                  {{"unit", In::data}, figure.unit()},
                  {"expected", figure.expected()},
                  {{"range", In::people | In::json}, range_cell(figure.outcome.figure_range)},
                  {{"accept", In::people}, figure.is_rate ? "at least" : "at most"},
                  {"limit", figure.limit()},
                  {{"unit", In::people}, figure.unit()}});
  }
  return table;
}

}  // namespace

Document acceptance_document(const Comparison& comparison, const AcceptanceSheet& sheet) {
  return Document()
      .section("Acceptance sheet for " + sheet.offer->name())
      .table(acceptance_table(sheet))
      .note(acceptance_text(comparison, sheet))
      .preformatted(acceptance_commands(sheet));
}

Document comparison_document(const Comparison& comparison, const Invocation& invocation) {
  Document document;
  document.title = comparison.study->name;
  document.subtitle = comparison.study->about;
  document.notices = study_notices(comparison);
  document.add(recommendation_part(comparison))
      .add(regret_section(comparison))
      .add(signing_section(comparison, narrowing_part(comparison)))
      .table("results", results_table(comparison, false), In::data);

  const Document budget = budget_section(comparison);
  std::vector<std::string> limits;
  limits.reserve(comparison.finalists.size());
  for (const Offer* offer : comparison.finalists) limits.push_back(limits_text(*offer));
  Table bill;
  std::vector<const Circumstances*> runs;
  for (const Standing& standing : comparison.standings) {
    bill.record(
        joined({offer_entries(*standing.offer, In::all), bill_entries(*standing.offer, In::all)}));
    for (const WorkloadRun& run : standing.offer->runs)
      runs.push_back(run.outcome.circumstances.get());
  }
  document.add(ranking_section(comparison));
  if (comparison.baseline != nullptr)
    document.later(In::page, [&comparison](Document& page) { add_study_charts(page, comparison); });
  document.add(budget, In::people)
      .add(break_even_section(comparison))
      .add(budget, In::json)
      .section("Run times, and what limits them")
      .table(results_table(comparison, true))
      .note(ranges_note(runs))
      .note(comparison.has_large_run() ? "~ marks a rough figure, for a run that is too large to "
                                         "repeat; the assumptions say how it was found."
                                       : "")
      .list(limits)
      .section("Bill of materials")
      .table(std::move(bill));

  if (!comparison.sheets.empty())
    document.add(acceptance_document(comparison, comparison.sheets.front()));
  const auto sheet_json = [](const AcceptanceSheet& sheet) {
    return offer_json(*sheet.offer)
        .add("tolerance", sheet.tolerance())
        .add("figures", acceptance_table(sheet).json());
  };
  const std::vector<std::string> assumed = assumptions(comparison);
  document.data("acceptance", array_of(comparison.sheets, sheet_json))
      .section("Assumptions")
      .list(assumed)
      .data("assumptions", assumed)
      .add(inputs_section(comparison, invocation))
      .section("Notices", In::page)
      .list(document.notices, In::page);
  return document;
}

}  // namespace weft
