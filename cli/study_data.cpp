#include "cli/study_data.hpp"

#include <algorithm>

#include "analysis/study/uncertainty.hpp"
#include "analysis/study/wording.hpp"
#include "cli/paragraph.hpp"

namespace weft {
namespace {

Json json_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

/// What tells one cluster from another.
Json offer_json(const Offer& offer) {
  return Json::object({{"candidate", offer.design.candidate->name},
                       {"nodes", offer.nodes},
                       {"oversubscription", oversubscription_of(offer.platform)},
                       {"price", offer.price}});
}

Json with_bill(Json object, const Offer& offer) {
  return object.add("adapters", offer.bill.adapters)
      .add("switches", offer.bill.switches)
      .add("spines", offer.bill.spines)
      .add("cables", offer.bill.cables)
      .add("power", offer.power);
}

Json extra_time_json(const std::optional<SlowCableCost>& cost) {
  return cost ? Json(cost->extra_time) : Json();
}

const char* status_name(const TrialOutcome& outcome) {
  if (outcome.status == TrialOutcome::Status::out_of_memory) return "out-of-memory";
  return outcome.ok() ? "ok" : "deadlock";
}

Json run_json(const Comparison& comparison, const Standing& standing, std::size_t w) {
  const Offer& offer = *standing.offer;
  const TrialOutcome& outcome = offer.runs[w].outcome;
  const auto if_ok = [&](const Json& value) { return outcome.ok() ? value : Json(); };
  const auto relative = time_uncertainty(offer, w);
  Json row = offer_json(offer);
  row.add("workload", comparison.study->workloads[w].name)
      .add("ranks", outcome.ranks)
      .add("status", status_name(outcome))
      .add("time", if_ok(outcome.time))
      .add("uncertainty", relative ? Json(*relative * outcome.time.in_seconds()) : Json())
      .add("communication_share", if_ok(outcome.communicating))
      .add("speedup", comparison.speed_up(offer, w))
      .add("bottleneck", if_ok(outcome.limit))
      .add("communication_bottleneck", json_or_null(outcome.network_limit))
      .add("degraded_link_cost", extra_time_json(offer.slow_cable_cost(w)));
  return with_bill(std::move(row), offer)
      .add("overall_speedup", standing.speed_up)
      .add("work_per_money", standing.work_per_money)
      .add("unbeaten", standing.unbeaten)
      .add("basis", std::string(name_of(standing.basis.kind)))
      .add("extrapolated", !standing.basis.extrapolations.empty())
      .add("seeds", std::max<std::size_t>(1, outcome.draws.size()));
}

Json::Items runs_json(const Comparison& comparison) {
  Json::Items rows;
  for (const Standing& standing : comparison.standings) {
    for (std::size_t w = 0; w < comparison.study->workloads.size(); ++w) {
      rows.push_back(run_json(comparison, standing, w));
    }
  }
  return rows;
}

Json standing_json(const Standing& standing) {
  const Offer& offer = *standing.offer;
  const auto failed =
      std::ranges::find_if(offer.runs, [](const WorkloadRun& run) { return !run.outcome.ok(); });
  const bool ok = failed == offer.runs.end();
  return with_bill(offer_json(offer), offer)
      .add("status", ok ? "ok" : status_name(failed->outcome))
      .add("speedup", standing.speed_up)
      .add("uncertainty", standing.uncertainty
                              ? Json(*standing.uncertainty * standing.speed_up.value_or(0))
                              : Json())
      .add("communication_share", ok ? Json(offer.communicating()) : Json())
      .add("work_per_money", standing.work_per_money)
      .add("unbeaten", standing.unbeaten)
      .add("within_budget", offer.within_budget())
      .add("limits", ok ? Json(limits_text(offer)) : Json())
      .add("degraded_link_cost", extra_time_json(offer.slow_cable_cost()))
      .add("basis", std::string(name_of(standing.basis.kind)))
      .add("fit_error", offer.fit.median_error > 0 ? Json(offer.fit.median_error) : Json())
      .add("extrapolations", standing.basis.extrapolations)
      .add("assumed", standing.basis.assumed_keys);
}

Json break_even_json(const BreakEven& pair) {
  Json contests = Json::array();
  for (const Contest& contest : pair.contests()) {
    contests.push(Json::object({{"dearer", offer_json(*contest.dearer)},
                                {"cheaper", offer_json(*contest.cheaper)},
                                {"speed_ratio", contest.advantage()},
                                {"too_close", contest.close}}));
  }
  return Json::object({{"dearer", pair.dearer().name},
                       {"cheaper", pair.cheaper().name},
                       {"wins_from", pair.wins_from()},
                       {"last_loss", pair.last_loss()},
                       {"contests", contests}});
}

Json budget_json(const Comparison& comparison) {
  if (!comparison.study->budget) return {};
  const auto with_speed = [&](const Offer* offer) {
    return offer_json(*offer).add("speedup", comparison.speed_up(*offer));
  };
  Json best = Json::array();
  Json tried = Json::array();
  for (const Offer* offer : comparison.finalists) best.push(with_speed(offer));
  for (const BudgetSearch& search : comparison.searches) {
    for (const Offer* offer : search.tried()) tried.push(with_speed(offer));
  }
  return Json::object({{"amount", comparison.study->budget}, {"best", best}, {"tried", tried}});
}

Json sheet_json(const AcceptanceSheet& sheet) {
  Json figures = Json::array();
  for (const AcceptanceFigure& figure : sheet.figures) {
    if (!figure.outcome.ok()) continue;
    figures.push(Json::object({{"benchmark", figure.benchmark},
                               {"size", figure.size},
                               {"unit", figure.unit()},
                               {"expected", figure.expected()},
                               {"limit", figure.limit()}}));
  }
  return offer_json(*sheet.offer)
      .add("tolerance", AcceptanceSheet::tolerance)
      .add("figures", figures);
}

template <class Items, class Convert>
Json each_as_json(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push(convert(item));
  return array;
}

Cell csv_cell(const Json& json) {
  const Json::Value& value = json.value();
  if (const auto* text = std::get_if<std::string>(&value)) return {*text};
  if (const auto* count = std::get_if<std::int64_t>(&value)) return {*count};
  if (const auto* number = std::get_if<double>(&value)) return {*number, ""};
  if (const auto* flag = std::get_if<bool>(&value)) return {*flag ? "true" : "false"};
  return {};
}

}  // namespace

Json comparison_json(const Comparison& comparison) {
  const Study& study = *comparison.study;
  const auto tie_json = [](const Tie& tie) {
    return Json::array({offer_json(*tie.faster), offer_json(*tie.slower)});
  };
  const Offer* baseline = comparison.baseline;
  const bool has_leader =
      !comparison.finalists.empty() && comparison.verdict.kind != Verdict::Kind::failed_fit;
  return Json::object({{"study", study.name},
                       {"currency", json_or_null(study.currency)},
                       {"prices_from", json_or_null(study.prices_from)},
                       {"decided", comparison.verdict.decided()},
                       {"recommendation", recommendation(comparison)},
                       {"reservations", reservations(comparison)},
                       {"recommended", has_leader ? offer_json(*comparison.finalists[0]) : Json()},
                       {"baseline", baseline != nullptr ? offer_json(*baseline) : Json()},
                       {"results", Json::array(runs_json(comparison))},
                       {"clusters", each_as_json(comparison.standings, standing_json)},
                       {"ties", each_as_json(comparison.ties, tie_json)},
                       {"break_even", each_as_json(comparison.break_evens, break_even_json)},
                       {"budget", budget_json(comparison)},
                       {"acceptance", each_as_json(comparison.sheets, sheet_json)},
                       {"assumptions", assumptions(comparison)}});
}

Table comparison_csv(const Comparison& comparison) {
  const Json::Items rows = runs_json(comparison);
  std::vector<std::string> headings;
  for (const auto& field : std::get<Json::Fields>(rows.front().value()))
    headings.push_back(field.first);
  Table table(headings);
  for (const Json& row : rows) {
    std::vector<Cell> cells;
    for (const auto& field : std::get<Json::Fields>(row.value()))
      cells.push_back(csv_cell(field.second));
    table.add(std::move(cells));
  }
  return table;
}

}  // namespace weft
