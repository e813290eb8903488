#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/study/uncertainty.hpp"
#include "report/study/wording.hpp"

namespace weft {
namespace {

/// What the ranking rests on that a buyer could put right.
void add_gaps_in_the_study(const Comparison& comparison, std::vector<std::string>& texts) {
  const Study& study = *comparison.study;
  for (const Candidate* candidate : unranked_candidates(comparison)) {
    std::string why = "the search found no size of it that runs the workloads";
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != candidate) continue;
      for (const WorkloadRun& run : standing.offer->runs) {
        if (!run.outcome.ok()) why = fmt::format("a workload {} on it", failure_text(run.outcome));
      }
    }
    texts.push_back(fmt::format("{} is left out, since {}; that may be the program's fault.",
                                candidate->name, why));
  }
  if (const auto workload = workload_of_unsure_scaling(comparison);
      workload && comparison.verdict.kind != StudyVerdict::Kind::unsure_scaling) {
    texts.push_back(scaling_text(study, *workload));
  }
  if (std::ranges::any_of(study.workloads, &StudyWorkload::fills_nodes))
    texts.emplace_back("The nodes differ, so where no 'per_node' is given each core runs a rank.");
  for (const Offer* offer : comparison.finalists) {
    const std::string& name = offer->design.candidate->name;
    if (const auto unpaid = unpaid_parts(comparison, *offer); !unpaid.empty()) {
      texts.push_back(fmt::format("The prices are not like for like: that of {} leaves out {}.",
                                  name, list_text(unpaid)));
    }
  }
  if (const auto unpriced = unpriced_finalists(comparison);
      !unpriced.empty() && comparison.finalists.size() > 1 &&
      comparison.verdict.kind != StudyVerdict::Kind::missing_prices) {
    texts.push_back(
        fmt::format("Only speed is weighed, since there is no price for {}.", list_text(unpriced)));
  }
}

void add_scatter(const Comparison& comparison, std::vector<std::string>& texts) {
  if (comparison.verdict.kind != StudyVerdict::Kind::too_close) return;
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
      "The lead is narrow: {} would be a tie, and one lead of that size in ten is really a loss.",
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
      if (offer->finishes() && offer->cost < thrifty->cost && is_nearly_as_fast(*offer, best))
        thrifty = offer;
    }
  }
  if (thrifty->cost.value_or(0) < worth_saving * best.cost.value_or(0)) {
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

void add_notices_of_runs(const Offer& offer, std::vector<std::string>& texts) {
  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    const TrialOutcome& outcome = offer.runs[w].outcome;
    std::vector<std::string> messages = outcome.messages;
    if (outcome.failing_seed >= 0)
      messages.push_back(
          fmt::format("a run {} with --seed {}", failure_text(outcome), outcome.failing_seed));
    for (const std::string& message : messages) {
      std::string text = fmt::format("{}: {}", offer.design.candidate->name, message);
      if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
    }
    if (outcome.ok()) continue;
    texts.push_back(
        fmt::format("{} {} with {}, which is left unranked; 'weft {}' on that workload says why",
                    offer.study->workloads[w].name, failure_text(outcome), offer.name(),
                    outcome.status == TrialOutcome::Status::deadlock ? "check" : "run"));
  }
}

}  // namespace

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

std::vector<std::string> study_notices(const Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<std::string> texts;
  for (const Candidate& candidate : study.candidates) {
    for (const std::string& key : candidate.replaced_keys)
      texts.push_back(fmt::format("{}: --set replaces its own {}", candidate.name, key));
  }
  if (comparison.capped) {
    texts.push_back(
        fmt::format("a search stopped at {} nodes, though the money buys more; raise 'max_nodes'",
                    study.max_nodes));
  }
  for (const BudgetSearch& search : comparison.searches) {
    if (search.best() == nullptr) texts.push_back(why_fruitless(search));
  }
  std::vector<Standing> in_file_order = comparison.standings;
  std::ranges::sort(in_file_order, {}, [](const Standing& one) {
    return std::tuple(!one.offer->is_listed(), one.offer->design.candidate, one.offer->nodes);
  });
  for (const Standing& standing : in_file_order) add_notices_of_runs(*standing.offer, texts);
  return texts;
}

}  // namespace weft
