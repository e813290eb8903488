#include "analysis/study/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/study/comparison.hpp"
#include "analysis/study/uncertainty.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

template <class Test>
std::vector<const Offer*> finalists_that(const Comparison& comparison, Test test) {
  std::vector<const Offer*> found;
  std::ranges::copy_if(comparison.finalists, std::back_inserter(found),
                       [&](const Offer* offer) { return test(*offer); });
  return found;
}

std::vector<std::string> unpriced_parts(const Offer& offer) {
  const Candidate& candidate = *offer.design.candidate;
  std::vector<std::string> parts = offer.bill.left_out(candidate.prices);
  if (candidate.cost_of_a_watt == 0) return parts;
  for (const std::string& part : offer.bill.left_out(candidate.power))
    parts.push_back("the electricity of " + part);
  return parts;
}

/// Those that do clearly more with each node, which is all that counts once nodes are dear enough.
std::vector<const Offer*> better_with_dear_nodes(const Comparison& comparison, const Offer& best) {
  if (comparison.goal != Comparison::Goal::work_per_money ||
      std::ranges::count(unpriced_parts(best), "nodes") == 0) {
    return {};
  }
  return finalists_that(comparison, [&](const Offer& other) {
    const double lead =
        other.log_speed() - best.log_speed() - std::log(1.0 * other.nodes / best.nodes);
    return lead > 0 && !is_tie(lead, other, best);
  });
}

/// Speed alone ranks the finalists if any has no price. The prices that there are may then speak
/// against the fastest: it has none, or another does more for the money.
bool ignores_prices(const Comparison& comparison, const Offer& best) {
  if (comparison.goal != Comparison::Goal::speed) return false;
  return std::ranges::any_of(comparison.finalists, [&](const Offer* other) {
    if (other->cost.value_or(0) == 0) return false;
    return !best.cost || *best.cost / *other->cost > std::exp(comparison.lead(best, *other));
  });
}

bool is_crowded(const Offer& offer) {
  return std::ranges::any_of(offer.runs,
                             [](const WorkloadRun& run) { return run.outcome.crowded; });
}

bool has_default_library(const Offer& offer) {
  return offer.platform.value(std::string(keys::library)).origin.from == "default";
}

/// A workload may name a library of its own, so the runs have the last word.
bool differ_in_default_library(const Offer& one, const Offer& other) {
  const auto alike = [](const WorkloadRun& a, const WorkloadRun& b) {
    const Circumstances& run = *a.outcome.circumstances;
    return !run.communicates || run.library == b.outcome.circumstances->library;
  };
  return has_default_library(one) && has_default_library(other) &&
         !std::ranges::equal(one.runs, other.runs, alike);
}

}  // namespace

std::vector<std::string> unpaid_parts(const Comparison& comparison, const Offer& offer) {
  std::vector<std::string> parts = unpriced_parts(offer);
  std::erase_if(parts, [&](const std::string& part) {
    return std::ranges::none_of(comparison.finalists, [&](const Offer* other) {
      const bool has_it = (!part.ends_with("spines") || other->bill.spines > 0) &&
                          (!part.ends_with("switches") || other->bill.switches > 0);
      return other->cost && has_it && std::ranges::count(unpriced_parts(*other), part) == 0;
    });
  });
  return parts;
}

std::optional<std::size_t> workload_of_unsure_scaling(const Comparison& comparison) {
  constexpr double clearly_quicker = 0.75;
  std::vector<const Offer*> offers;
  for (const Standing& standing : comparison.standings) offers.push_back(standing.offer);
  for (const BudgetSearch& search : comparison.searches)
    offers.insert(offers.end(), search.tried().begin(), search.tried().end());
  std::erase_if(offers, [](const Offer* offer) { return !offer->finishes(); });
  for (std::size_t w = 0; w < comparison.study->workloads.size(); ++w) {
    const StudyWorkload& workload = comparison.study->workloads[w];
    const auto differs_in_ranks = [&](const Offer* offer) {
      return offer->runs[w].outcome.ranks != offers.front()->runs[w].outcome.ranks;
    };
    if (workload.scaling_is_guessed && std::ranges::any_of(offers, differs_in_ranks)) return w;
    if (workload.strong.has_value()) continue;
    for (const Offer* small : offers) {
      const TrialOutcome& few = small->runs[w].outcome;
      const auto is_quicker = [&](const Offer* large) {
        const TrialOutcome& many = large->runs[w].outcome;
        return large->design.candidate == small->design.candidate &&
               large->design.oversubscription == small->design.oversubscription &&
               many.ranks >= 2 * few.ranks && many.time < few.time.scaled(clearly_quicker);
      };
      if (few.scaling.empty() && std::ranges::any_of(offers, is_quicker)) return w;
    }
  }
  return std::nullopt;
}

std::vector<const Candidate*> unranked_candidates(const Comparison& comparison) {
  std::vector<const Candidate*> unranked;
  for (const Candidate& candidate : comparison.study->candidates) {
    const auto is_its_own = [&](const Offer* offer) {
      return offer->design.candidate == &candidate;
    };
    const auto is_too_dear = [&](const BudgetSearch& search) {
      return &search.candidate() == &candidate && search.tried().empty() &&
             (!candidate.sizes.empty() || candidate.prices.node.value_or(0) > 0);
    };
    if (std::ranges::none_of(comparison.finalists, is_its_own) &&
        std::ranges::none_of(comparison.searches, is_too_dear)) {
      unranked.push_back(&candidate);
    }
  }
  return unranked;
}

StudyVerdict verdict_on(const Comparison& comparison) {
  using enum StudyVerdict::Kind;
  if (comparison.finalists.empty()) return {nothing_runs};
  const Offer& best = *comparison.finalists.front();
  if (auto failed =
          finalists_that(comparison, [](const Offer& one) { return one.fit.failed.has_value(); });
      !failed.empty()) {
    return {failed_fit, std::move(failed)};
  }
  if (comparison.finalists.size() == 1) {
    const bool others_too_dear =
        comparison.study->candidates.size() > 1 && unranked_candidates(comparison).empty();
    return {others_too_dear ? decided : no_rival};
  }
  if (auto crowded = finalists_that(comparison, is_crowded);
      !crowded.empty() && crowded.size() < comparison.finalists.size()) {
    return {unlike_crowding, std::move(crowded)};
  }
  if (auto unlike = finalists_that(
          comparison, [&](const Offer& other) { return differ_in_default_library(best, other); });
      !unlike.empty()) {
    return {unlike_defaults, std::move(unlike)};
  }
  if (const auto w = workload_of_unsure_scaling(comparison)) {
    auto other_sizes = finalists_that(comparison, [&](const Offer& other) {
      return other.runs[*w].outcome.ranks != best.runs[*w].outcome.ranks;
    });
    if (!other_sizes.empty()) return {unsure_scaling, std::move(other_sizes)};
  }
  if (comparison.goal != Comparison::Goal::speed && !unpaid_parts(comparison, best).empty()) {
    return {unlike_prices};
  }
  if (ignores_prices(comparison, best)) return {missing_prices};
  if (auto better = better_with_dear_nodes(comparison, best); !better.empty()) {
    return {unpriced_nodes, std::move(better)};
  }
  auto close = finalists_that(comparison, [&](const Offer& other) {
    return &other != &best && is_tie(comparison.lead(best, other), best, other);
  });
  return {close.empty() ? decided : too_close, std::move(close)};
}

}  // namespace weft
