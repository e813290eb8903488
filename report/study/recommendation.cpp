#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/study/uncertainty.hpp"
#include "platforms/schema.hpp"
#include "report/study/wording.hpp"

namespace weft {
namespace {

std::string with_price(const std::string& name, const Offer& offer) {
  if (!offer.cost) return name;
  const Study& study = *offer.study;
  return fmt::format("{} ({}{})", name, money_text(offer.cost.value_or(0), study.currency),
                     offer.cost > offer.price ? fmt::format(" over {:g} years", study.years) : "");
}

std::string budget_text(const Study& study) {
  return money_text(study.budget.value_or(0), study.currency) +
         (study.years * study.electricity > 0 ? ", electricity included" : "");
}

std::string choice_text(const Comparison& comparison) {
  const Study& study = *comparison.study;
  const Offer& best = *comparison.finalists.front();
  const std::string choice = "Choose " + with_price(best.name(), best);
  if (comparison.finalists.size() == 1) {
    return fmt::format("{}: no other candidate can be had for {}.", choice, budget_text(study));
  }
  using enum Comparison::Goal;
  const std::string merit = comparison.goal == speed ? "is the fastest"
                            : comparison.goal == work_per_money
                                ? "does the most work for the money"
                                : "is the fastest found within " + budget_text(study);
  const bool has_smaller = !study.budget && comparison.standings.size() > study.candidates.size();
  const bool stops_short = !study.budget && best.nodes < best.design.candidate->sizes.back();
  const char* scope = stops_short   ? "more nodes would be no faster, and "
                      : has_smaller ? "of the largest clusters, "
                                    : "";
  std::string text = fmt::format("{}: {}it {}", choice, scope, merit);
  const Offer& second = *comparison.finalists[1];
  const std::string rival = name_beside(second, best);
  const double lead = std::exp(comparison.lead(best, second));
  if (comparison.goal == work_per_money) {
    return text + (lead < 2 ? fmt::format(", {} more than {}.", percent_text(lead - 1), rival)
                            : fmt::format(", {} times as much as {}.", factor_text(lead), rival));
  }
  text +=
      fmt::format(", {} {} {}", how_much_faster(best, second), lead >= 2 ? "as" : "than", rival);
  return text + (best.cost && second.cost ? " " + price_against(best, second) + "." : ".");
}

std::string too_close_text(const Comparison& comparison) {
  const Offer& best = *comparison.finalists.front();
  const Offer& second = *comparison.verdict.others.front();
  std::vector<std::string> names{with_price(best.name(), best)};
  for (const Offer* other : comparison.verdict.others)
    names.push_back(with_price(name_beside(*other, best), *other));
  const bool by_price = comparison.goal == Comparison::Goal::work_per_money;
  return fmt::format(
      "Too close to call between {}: {} differ by {} in {}, and it takes {} to tell them apart. "
      "Decide on {}other grounds.",
      list_text(names), names.size() > 2 ? "the first two" : "they",
      lead_text(comparison.lead(best, second)), by_price ? "work for the money" : "speed",
      lead_text(tie_margin(best, second)), by_price ? "" : "price or ");
}

std::string failed_fit_text(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Offer* offer : comparison.verdict.others)
    names.push_back(offer->design.candidate->name);
  return fmt::format(
      "No recommendation: the calibration behind {} failed ({}), so those figures mean nothing. "
      "Calibrate again, or take a platform from the catalogue.",
      list_text(names), comparison.verdict.others.front()->fit.failed.value_or(""));
}

std::string unlike_crowding_text(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Offer* offer : comparison.verdict.others) {
    names.push_back(fmt::format("{} ({} a node)", offer->design.candidate->name,
                                count_of(offer->platform.cores_per_node(), "core")));
  }
  return fmt::format(
      "No recommendation: ranks share cores on {}, and not on the rest. Give each candidate a "
      "'per_node' that its cores can hold, or correct its cores.",
      list_text(names));
}

std::string unlike_defaults_text(const Comparison& comparison) {
  const auto with_library = [](const Offer* offer) {
    return fmt::format("{} gets {}", offer->design.candidate->name,
                       offer->platform.value(std::string(keys::library)).value.dump_line());
  };
  std::vector<std::string> given{with_library(comparison.finalists.front())};
  for (const Offer* offer : comparison.verdict.others) given.push_back(with_library(offer));
  return fmt::format(
      "No recommendation: no MPI library is named, so by default {}, and the difference may be the "
      "libraries'. Set '{}', for the study or for each candidate.",
      list_text(given), keys::library);
}

std::string no_rival_text(const Comparison& comparison) {
  const Study& study = *comparison.study;
  const Offer& only = *comparison.finalists.front();
  const std::string name = with_price(only.name(), only);
  if (study.candidates.size() > 1) {
    return fmt::format("No recommendation: only {} could be ranked.", name);
  }
  return fmt::format("The only candidate{} is {}; add another to compare it with.",
                     study.budget ? "'s fastest cluster found within " + budget_text(study) : "",
                     name);
}

/// With the price of a node at which the first finalist and another do as much for the money.
std::string unpriced_nodes_text(const Comparison& comparison) {
  const Offer& best = *comparison.finalists.front();
  const auto level_price = [&](const Offer* other) {
    const double speed = std::exp(other->log_speed() - best.log_speed());
    return (other->cost.value_or(0) - speed * best.cost.value_or(0)) /
           (speed * best.nodes - other->nodes);
  };
  const Offer* rival = *std::ranges::min_element(comparison.verdict.others, {}, level_price);
  return fmt::format(
      "No recommendation: the prices leave out the nodes, and the choice turns on them. {} does "
      "the most work for the money only while a node costs under {}; past that, {} does more. Add "
      "a price for a 'node'.",
      with_price(best.name(), best), money_text(level_price(rival), best.study->currency),
      name_beside(*rival, best));
}

}  // namespace

std::string recommendation(const Comparison& comparison) {
  const Study& study = *comparison.study;
  using enum StudyVerdict::Kind;
  switch (comparison.verdict.kind) {
    case decided:
      return choice_text(comparison);
    case too_close:
      return too_close_text(comparison);
    case failed_fit:
      return failed_fit_text(comparison);
    case no_rival:
      return no_rival_text(comparison);
    case unlike_crowding:
      return unlike_crowding_text(comparison);
    case unlike_defaults:
      return unlike_defaults_text(comparison);
    case unsure_scaling:
      return "No recommendation: " +
             scaling_text(study, workload_of_unsure_scaling(comparison).value_or(0));
    case unlike_prices: {
      const Offer& best = *comparison.finalists.front();
      return fmt::format(
          "No recommendation: {} comes first, but its price leaves out {}, which another's "
          "includes. Price them, or write 0.",
          with_price(best.name(), best), list_text(unpaid_parts(comparison, best)));
    }
    case missing_prices:
      return fmt::format(
          "No recommendation: {} comes first by speed, but the prices cannot be weighed, since "
          "that of {} is missing or 0. Price every candidate, or none.",
          comparison.finalists.front()->name(), list_text(unpriced_finalists(comparison)));
    case unpriced_nodes:
      return unpriced_nodes_text(comparison);
    case nothing_runs:
      break;
  }
  return study.budget ? fmt::format("No cluster within {} runs every workload.", budget_text(study))
                      : "No candidate runs every workload to its end at its largest size.";
}

}  // namespace weft
