#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "analysis/study/acceptance.hpp"
#include "analysis/study/basis.hpp"
#include "analysis/study/break_even.hpp"
#include "analysis/study/budget_search.hpp"
#include "analysis/study/narrowing.hpp"
#include "analysis/study/verdict.hpp"

namespace weft {

/// How one cluster stands among the others. A cluster on which a workload hangs has no figures.
struct Standing {
  const Offer* offer = nullptr;
  Basis basis;
  bool from_budget = false;  // the best that its candidate's search found
  /// Over the baseline's, and the range of that ratio.
  std::optional<double> speed_up;
  std::optional<Range> range;
  /// Speed over price, where the first cluster with a price has 1.
  std::optional<double> work_per_money;
  std::optional<Range> work_per_money_range;
  /// No other is cheaper and as fast, or as cheap and clearly faster.
  bool unbeaten = false;
};

/// Two clusters whose speeds cannot be told apart.
struct Tie {
  const Offer* faster = nullptr;
  const Offer* slower = nullptr;
};

/// The outcome of a study. Refers to the study and to its offers.
struct Comparison {
  enum class Goal : std::uint8_t { speed_within_budget, work_per_money, speed };

  const Study* study = nullptr;
  /// The listed sizes, rising, then the budget's; each group with its fastest first.
  std::vector<Standing> standings;
  /// The first candidate that runs every workload, at its smallest size.
  const Offer* baseline = nullptr;
  Goal goal = Goal::speed;
  /// Each candidate's best within the budget, or else its largest cluster; the best for the goal
  /// first.
  std::vector<const Offer*> finalists;
  StudyVerdict verdict;
  /// If there is a contest, and a measurement would narrow its margin.
  std::optional<Narrowing> narrowing;
  std::vector<Tie> ties;
  std::vector<BreakEven> break_evens;
  std::vector<BudgetSearch> searches;
  /// In the finalists' order. One whose fit failed has none.
  std::deque<AcceptanceSheet> sheets;
  /// Whether a search stopped at the study's `max_nodes`, though the money buys more.
  bool capped = false;

  [[nodiscard]] const Standing& standing_of(const Offer& offer) const;
  /// Whether finalists were fairly weighed against each other, to a choice or a tie.
  [[nodiscard]] bool has_contest() const;
  [[nodiscard]] const Offer& runner_up() const;
  [[nodiscard]] bool any_hang() const;
  [[nodiscard]] bool has_large_run() const;
  /// How much better `one` meets the goal, as the logarithm of a ratio.
  [[nodiscard]] double lead(const Offer& one, const Offer& other) const;
  /// Over the baseline's, for all workloads by their weights or for one.
  [[nodiscard]] std::optional<double> speed_up(
      const Offer& offer, std::optional<std::size_t> workload = std::nullopt) const;
};

/// Of a search with no best: the cause, as the refusal of a study with nothing else gives it.
std::string why_fruitless(const BudgetSearch& search);

/// Queues all of a study that does not depend on a result, which is what shards can share.
Comparison begin_comparison(const Study& study, Offers& offers);

/// A sentence on the runs that depend on those; empty if there will be none to speak of.
std::string runs_to_follow(const Comparison& comparison);

/// Once that has run: refines the searches and ranks the clusters. Makes an acceptance sheet for
/// the first finalist, or for every one.
void finish_comparison(Comparison& comparison, Offers& offers, TrialQueue& queue, bool every_sheet);

}  // namespace weft
