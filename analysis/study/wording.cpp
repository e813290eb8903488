#include "analysis/study/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "analysis/explain/wording.hpp"
#include "analysis/study/uncertainty.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// "12% faster" or "3.10 times as fast", of the faster of two.
std::string how_much_faster(const Offer& one, const Offer& other) {
  const double factor = std::exp(one.log_speed() - other.log_speed());
  if (factor >= 2) return factor_text(factor) + " times as fast";
  return fmt::format("{:.{}f}% faster", 100 * (factor - 1), factor < 1.1 ? 1 : 0);
}

std::string price_against(const Offer& one, const Offer& other) {
  const double extra = one.price.value_or(0) - other.price.value_or(0);
  if (extra == 0) return "for the same price";
  return fmt::format("for {} {}", money_text(std::abs(extra), one.study->currency),
                     extra > 0 ? "more" : "less");
}

/// The size goes without saying if it is that of `beside`.
std::string name_beside(const Offer& offer, const Offer& beside) {
  return offer.nodes == beside.nodes ? offer.design.name() : offer.name();
}

std::string basis_text(const Offer& offer, const Basis& basis) {
  const Candidate& candidate = *offer.design.candidate;
  std::string text = candidate.name;
  if (!candidate.description.empty()) text += fmt::format(" ({})", candidate.description);
  if (offer.fit.failed) {
    text += " rests on a calibration that failed";
  } else if (basis.kind == Basis::Kind::catalogue) {
    text += " is not calibrated: it rests on the catalogue";
  } else {
    text += basis.kind == Basis::Kind::calibrated
                ? " is calibrated"
                : " keeps only part of its calibration, since it changes a fitted part";
  }
  if (offer.fit.median_error > 0)
    text += fmt::format(" (the fit's median error was {})", percent_text(offer.fit.median_error));
  text += ".";
  if (!basis.extrapolations.empty()) {
    text += fmt::format(" Extrapolated: {}.", join(views_of(basis.extrapolations), "; "));
  }
  if (basis.assumed_keys.empty()) return text;
  std::vector<std::string> parts = basis.assumed_parts;
  for (std::string& part : parts) part = part == "default" ? "the defaults" : "the " + part;
  return text +
         fmt::format(" Assumed values: {}, from {}.", basis.assumed_keys.size(), list_text(parts));
}

std::string workloads_text(const Offer& offer) {
  const Study& study = *offer.study;
  std::vector<std::string> workloads;
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    workloads.push_back(fmt::format("{} ({:.0f}%, {} scaling)", study.workloads[w].name,
                                    100 * study.workloads[w].weight,
                                    offer.is_strong(w) ? "strong" : "weak"));
  }
  return fmt::format(
      "Speed is work done in a second, as a weighted geometric mean over {}. Under weak scaling "
      "the work grows with the ranks; under strong it is fixed. Each job has the cluster to "
      "itself.",
      list_text(workloads));
}

std::string sampling_text(const Study& study) {
  const std::string source =
      study.samples == 0
          ? fmt::format(
                "No costs were moved, since 'samples' is 0, so +/- is incomplete, and a lead "
                "counts only past {:g}% of the time spent communicating.",
                100 * study.catalogue_uncertainty)
          : fmt::format(
                "+/- is one standard deviation, from {} more runs with other seeds and with "
                "uncertain costs moved: fitted ones as their calibration says, and the others by "
                "an assumed {:g}%.",
                study.samples, 100 * study.catalogue_uncertainty);
  return source +
         " It is at least the spread between seeds, and the fit's error on the time spent "
         "communicating. It leaves out the model's error on what was not measured, and the "
         "workloads' unlikeness to your programs.";
}

/// "" if no run draws at random.
std::string seeds_text(const Comparison& comparison) {
  std::set<std::size_t> counts;
  for (const Standing& standing : comparison.standings) {
    for (const WorkloadRun& run : standing.offer->runs) counts.insert(run.outcome.draws.size());
  }
  counts.erase(0);
  if (counts.empty()) return "";
  return fmt::format(
      "Where noise, a hash or the program draws at random, a time is the mean over {}{} seeds.",
      *counts.begin(), counts.size() > 1 ? fmt::format(" to {}", *counts.rbegin()) : "");
}

std::string with_price(const std::string& name, const Offer& offer) {
  if (!offer.price) return name;
  return fmt::format("{} ({})", name, money_text(offer.price.value_or(0), offer.study->currency));
}

std::string budget_text(const Study& study) {
  return money_text(study.budget.value_or(0), study.currency);
}

/// "12%" or "a factor of 3.10", of the logarithm of a ratio.
std::string lead_text(double lead) {
  return lead >= std::log(2) ? "a factor of " + factor_text(std::exp(lead))
                             : percent_text(std::expm1(lead));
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
  return text + (best.price && second.price ? " " + price_against(best, second) + "." : ".");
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

std::string scaling_text(const Study& study, std::size_t workload) {
  return fmt::format(
      "{} gets quicker with more ranks, as a fixed problem does, but its work is taken to grow "
      "with them, which favours large clusters. Give it 'scaling: strong' or 'scaling: weak'.",
      study.workloads[workload].name);
}

/// With the price of a node at which the first finalist and another do as much for the money.
std::string unpriced_nodes_text(const Comparison& comparison) {
  const Offer& best = *comparison.finalists.front();
  const auto level_price = [&](const Offer* other) {
    const double speed = std::exp(other->log_speed() - best.log_speed());
    return (other->price.value_or(0) - speed * best.price.value_or(0)) /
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

std::vector<std::string> unpriced_finalists(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Offer* offer : comparison.finalists) {
    if (offer->price.value_or(0) == 0) names.push_back(offer->design.candidate->name);
  }
  return names;
}

/// What the ranking rests on that a buyer could put right.
void add_gaps_in_the_study(const Comparison& comparison, std::vector<std::string>& texts) {
  const Study& study = *comparison.study;
  for (const Candidate* candidate : unranked_candidates(comparison)) {
    std::string why = "the search found no size of it that runs the workloads";
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != candidate) continue;
      for (const WorkloadRun& run : standing.offer->runs) {
        if (!run.outcome.ok()) why = fmt::format("a workload {} on it", run.outcome.failure());
      }
    }
    texts.push_back(fmt::format("{} is left out, since {}; that may be the program's fault.",
                                candidate->name, why));
  }
  if (const auto workload = workload_of_unsure_scaling(comparison);
      workload && comparison.verdict.kind != Verdict::Kind::unsure_scaling) {
    texts.push_back(scaling_text(study, *workload));
  }
  for (const Offer* offer : comparison.finalists) {
    const std::string& name = offer->design.candidate->name;
    if (const auto unpaid = unpaid_parts(comparison, *offer); !unpaid.empty()) {
      texts.push_back(fmt::format("The prices are not like for like: that of {} leaves out {}.",
                                  name, list_text(unpaid)));
    }
  }
  if (const auto unpriced = unpriced_finalists(comparison);
      !unpriced.empty() && comparison.finalists.size() > 1 &&
      comparison.verdict.kind != Verdict::Kind::missing_prices) {
    texts.push_back(
        fmt::format("Only speed is weighed, since there is no price for {}.", list_text(unpriced)));
  }
  if (study.samples == 0 && comparison.verdict.kind == Verdict::Kind::too_close &&
      comparison.finalists.front()->communicating() > 0) {
    texts.emplace_back("Without samples the margin is a rough one; --samples 12 works it out.");
  }
}

void add_scatter(const Comparison& comparison, std::vector<std::string>& texts) {
  if (comparison.verdict.kind != Verdict::Kind::too_close) return;
  const Offer& best = *comparison.finalists.front();
  const Offer& second = *comparison.verdict.others.front();
  if (2 * spread_by_seed(best, second) > tie_margin(best, second))
    texts.emplace_back(
        "Much of that margin is scatter between seeds, which longer workloads may even out.");
}

void add_narrow_lead(const Comparison& comparison, std::vector<std::string>& texts) {
  if (!comparison.verdict.decided() || comparison.finalists.size() < 2) return;
  const Offer& best = *comparison.finalists[0];
  const Offer& second = *comparison.finalists[1];
  const double margin = tie_margin(best, second);
  if (comparison.lead(best, second) > 2 * margin) return;
  texts.push_back(fmt::format(
      "The lead is narrow: {} would be a tie, and that leaves out the model's own error.",
      lead_text(margin)));
}

/// A faster finalist, or a much cheaper cluster that the search found to be as fast.
void add_alternatives(const Comparison& comparison, std::vector<std::string>& texts) {
  constexpr double worth_saving = 0.95;
  const Offer& best = *comparison.finalists.front();
  const Offer& fastest = *fastest_of(comparison.finalists);
  if (&fastest != &best && !is_tie_in_speed(fastest, best)) {
    texts.push_back(fmt::format("The fastest is {}: {}, {}.", name_beside(fastest, best),
                                how_much_faster(fastest, best), price_against(fastest, best)));
  }
  const Offer* thrifty = &best;
  for (const BudgetSearch& search : comparison.searches) {
    if (&search.candidate() != best.design.candidate) continue;
    for (const Offer* offer : search.tried()) {
      if (offer->finishes() && offer->price < thrifty->price && is_nearly_as_fast(*offer, best))
        thrifty = offer;
    }
  }
  if (thrifty->price.value_or(0) < worth_saving * best.price.value_or(0)) {
    texts.push_back(fmt::format("{} is as fast to within 1%, {}.", thrifty->name(),
                                price_against(*thrifty, best)));
  }
}

/// What the finalists' runs warned of, each once.
void add_warnings_of_runs(const Comparison& comparison, std::vector<std::string>& texts) {
  std::map<std::string, std::vector<std::string>> names_by_warning;
  std::vector<std::string> in_order;
  for (const Offer* offer : comparison.finalists) {
    std::vector<std::string> warnings;
    for (std::size_t w = 0; w < offer->runs.size(); ++w) {
      const WorkloadRun& run = offer->runs[w];
      for (const std::string& message : run.outcome.messages) {
        if (std::ranges::count(warnings, message) == 0) warnings.push_back(message);
      }
      const auto failures = std::ranges::count_if(run.samples, [](const TrialOutcome& sample) {
        return !sample.ok() && sample.status != TrialOutcome::Status::refused;
      });
      if (failures == 0) continue;
      warnings.push_back(fmt::format("{} does not finish in {} of the {} samples",
                                     comparison.study->workloads[w].name, failures,
                                     run.samples.size()));
    }
    for (const std::string& warning : warnings) {
      if (!names_by_warning.contains(warning)) in_order.push_back(warning);
      names_by_warning[warning].push_back(offer->design.candidate->name);
    }
  }
  for (const std::string& warning : in_order)
    texts.push_back(fmt::format("With {}, {}.", list_text(names_by_warning[warning]), warning));
}

void add_foundations(const Comparison& comparison, std::vector<std::string>& texts) {
  std::vector<std::string> uncalibrated;
  bool extrapolated = false;
  for (const Offer* offer : comparison.finalists) {
    const Basis& basis = comparison.standing_of(*offer).basis;
    if (basis.kind != Basis::Kind::calibrated)
      uncalibrated.push_back(offer->design.candidate->name);
    extrapolated = extrapolated || !basis.extrapolations.empty();
  }
  if (uncalibrated.size() == comparison.finalists.size()) {
    texts.emplace_back(
        "The figures rest on the catalogue's assumed values, not on measurements alone.");
  } else if (!uncalibrated.empty()) {
    texts.push_back(fmt::format("The figures for {} rest on the catalogue's assumed values.",
                                list_text(uncalibrated)));
  }
  if (extrapolated)
    texts.emplace_back("The study goes beyond what was measured; the assumptions say how.");
  if (const std::string& source = comparison.study->prices_from; !source.empty()) {
    texts.push_back(fmt::format("Prices: {}{}", source, source.ends_with('.') ? "" : "."));
  }
}

}  // namespace

std::string money_text(double amount, const std::string& currency) {
  const bool has_cents = amount < 100 && amount != std::floor(amount);
  std::string text = fmt::format("{:.{}f}", amount, has_cents ? 2 : 0);
  for (std::size_t at = text.size(); !has_cents && at > 3;) text.insert(at -= 3, ",");
  return currency.empty() ? text : text + " " + currency;
}

std::string factor_text(double factor) {
  const double digits_before_point = std::floor(std::log10(factor * 1.0005)) + 1;
  return fmt::format("{:.{}f}", factor,
                     static_cast<int>(std::clamp(3 - digits_before_point, 0.0, 6.0)));
}

std::string recommendation(const Comparison& comparison) {
  const Study& study = *comparison.study;
  using enum Verdict::Kind;
  switch (comparison.verdict.kind) {
    case decided:
      return choice_text(comparison);
    case too_close:
      return too_close_text(comparison);
    case failed_fit:
      return failed_fit_text(comparison);
    case no_rival:
      return no_rival_text(comparison);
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

std::vector<std::string> reservations(const Comparison& comparison) {
  std::vector<std::string> texts;
  if (comparison.finalists.empty()) return texts;
  add_narrow_lead(comparison, texts);
  add_scatter(comparison, texts);
  add_gaps_in_the_study(comparison, texts);
  add_alternatives(comparison, texts);
  add_warnings_of_runs(comparison, texts);
  add_foundations(comparison, texts);
  return texts;
}

std::string standing_text(const Comparison& comparison, const Offer& offer) {
  const Offer& best = *comparison.finalists.front();
  if (!comparison.verdict.decided()) return "The study does not single out this cluster.";
  return &offer == &best ? "" : fmt::format("The study puts {} before it.", best.name());
}

std::string tie_text(const Tie& tie) {
  const auto deviation = speed_uncertainty(*tie.faster, *tie.slower);
  return fmt::format("{} and {} cannot be told apart in speed: they differ by {:.1f}%{}.",
                     name_beside(*tie.faster, *tie.slower), tie.slower->name(),
                     100 * std::expm1(tie.faster->log_speed() - tie.slower->log_speed()),
                     deviation ? fmt::format(" +/- {:.1f}%", 100 * *deviation) : "");
}

std::string break_even_text(const BreakEven& pair) {
  const std::vector<Contest> contests = pair.contests();
  std::vector<std::string> outcomes;
  const auto add = [&](auto test, const char* outcome) {
    std::vector<std::string> sizes;
    for (const Contest& contest : contests) {
      if (std::invoke(test, contest)) sizes.push_back(std::to_string(contest.dearer->nodes));
    }
    if (!sizes.empty())
      outcomes.push_back(fmt::format("{} at {} nodes", outcome, list_text(sizes)));
  };
  add(&Contest::dearer_wins, "wins");
  add(&Contest::close, "is too close to call");
  add(&Contest::dearer_loses, "loses");
  return fmt::format("Against spending the same on more nodes with {}, {} {}.", pair.cheaper().name,
                     pair.dearer().name, join(views_of(outcomes), "; it "));
}

std::string limits_text(const Offer& offer) {
  std::vector<std::pair<std::string, std::vector<std::string>>> workloads_by_limit;
  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    const std::string& limit = offer.runs[w].outcome.network_limit_detail;
    if (limit.empty()) continue;
    auto group = std::ranges::find_if(workloads_by_limit,
                                      [&](const auto& one) { return one.first == limit; });
    if (group == workloads_by_limit.end()) group = workloads_by_limit.insert(group, {limit, {}});
    group->second.push_back(offer.study->workloads[w].name);
  }
  if (workloads_by_limit.empty()) return offer.name() + " only computes.";
  std::vector<std::string> limits;
  limits.reserve(workloads_by_limit.size());
  for (const auto& [limit, workloads] : workloads_by_limit) {
    limits.push_back(workloads_by_limit.size() == 1
                         ? limit
                         : fmt::format("{} in {}", limit, list_text(workloads)));
  }
  std::string text =
      fmt::format("{} spends {:.0f}% of its time communicating, limited by {}.", offer.name(),
                  100 * offer.communicating(), join(views_of(limits), ", and by "));
  const auto cost = offer.slow_cable_cost();
  if (!cost) return text;
  if (cost->extra_time < 0.005)
    return text + " The cables tried at a quarter of their rate each cost under 1%.";
  return text + fmt::format(" With {} at a quarter of its rate, runs take {:.0f}% longer.",
                            cost->cable, 100 * cost->extra_time);
}

std::vector<std::string> assumptions(const Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<std::string> texts{workloads_text(*comparison.standings.front().offer),
                                 sampling_text(study), seeds_text(comparison)};
  std::erase(texts, "");
  for (const Candidate& candidate : study.candidates) {
    const Standing* largest = nullptr;
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != &candidate) continue;
      if (largest == nullptr || standing.offer->nodes > largest->offer->nodes) largest = &standing;
    }
    if (largest == nullptr) continue;
    std::string text = basis_text(*largest->offer, largest->basis);
    for (const auto& [figures, what] :
         {std::pair{&candidate.prices, "price"}, {&candidate.power, "power"}}) {
      const std::vector<std::string> missing = largest->offer->bill.left_out(*figures);
      if (!missing.empty()) text += fmt::format(" Its {} leaves out {}.", what, list_text(missing));
    }
    texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace weft
