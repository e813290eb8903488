#include "analysis/study/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/study/uncertainty.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr int refining_rounds = 4;

std::string too_small_text(const Offer& offer, std::size_t workload) {
  const TrialOutcome& outcome = offer.runs[workload].outcome;
  return fmt::format("the workload {} {} {} of the {} nodes of {}",
                     in_quotes(offer.study->workloads[workload].name),
                     outcome.nodes < offer.nodes ? fmt::format("has {} rank{}, on", outcome.ranks,
                                                               outcome.ranks == 1 ? "" : "s")
                                                 : "gives work to only",
                     outcome.nodes - (outcome.nodes < offer.nodes ? 0 : outcome.idle_nodes),
                     offer.nodes, in_quotes(offer.design.name()));
}

void refuse_unused_nodes(const Comparison& comparison) {
  for (const Standing& standing : comparison.standings) {
    const Offer& offer = *standing.offer;
    const auto workload = offer.too_small_workload();
    if (!workload) continue;
    throw InputError(
        comparison.study->workloads[*workload].where,
        fmt::format(
            "{}, so it says nothing of that cluster; keep 'nodes' (or --nodes) to sizes that "
            "it fills, or take a workload that grows with the cluster",
            too_small_text(offer, *workload)));
  }
}

void refine_searches(Comparison& comparison, Offers& offers, TrialQueue& queue) {
  for (int round = 0; round < refining_rounds; ++round) {
    bool asked = false;
    for (BudgetSearch& search : comparison.searches) asked = search.refine(offers) || asked;
    for (BreakEven& pair : comparison.break_evens) asked = pair.refine(offers) || asked;
    if (!asked) return;
    queue.run(fmt::format("refining, {} of at most {}", round + 1, refining_rounds));
  }
}

void add_budget_winners(Comparison& comparison, Offers& offers) {
  for (const BudgetSearch& search : comparison.searches) {
    const Offer* best = search.best();
    if (best == nullptr) continue;
    auto listed = std::ranges::find(comparison.standings, best, &Standing::offer);
    if (listed == comparison.standings.end()) {
      listed = comparison.standings.insert(listed, {&offers.examined(best->design, best->nodes)});
    }
    listed->from_budget = true;
  }
  if (comparison.standings.empty()) {
    throw InputError(
        comparison.study->budget_where,
        fmt::format("there is nothing to compare: {}; raise the budget, or list 'nodes'",
                    why_fruitless(comparison.searches.back())));
  }
}

void refuse_empty_workloads(const Offer& offer) {
  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    const TrialOutcome& outcome = offer.runs[w].outcome;
    if (!outcome.ok() || outcome.time > Time()) continue;
    throw InputError(offer.design.candidate->where,
                     fmt::format("the workload {} takes no time with {}, so it has no speed; give "
                                 "it something to do, or more nodes",
                                 in_quotes(offer.study->workloads[w].name), offer.name()));
  }
}

bool has_price(const Offer& offer) {
  return offer.cost.value_or(0) > 0;
}

double log_work_per_money(const Offer& offer) {
  return offer.log_speed() - std::log(offer.cost.value_or(0));
}

bool beats_on_both(const Offer& one, const Offer& other) {
  if (!one.finishes() || !one.cost || one.fit.failed) return false;
  return one.log_speed() >= other.log_speed() && one.cost <= other.cost &&
         (one.cost < other.cost || !is_tie_in_speed(one, other));
}

void score_standings(Comparison& comparison) {
  const Offer* first_priced = nullptr;
  for (Standing& standing : comparison.standings) {
    const Offer& offer = *standing.offer;
    refuse_empty_workloads(offer);
    int per_node = 1;
    for (const WorkloadRun& run : offer.runs) per_node = std::max(per_node, run.outcome.per_node);
    standing.basis = basis_of(offer.platform, per_node);
    if (!offer.finishes()) continue;
    if (comparison.baseline == nullptr) comparison.baseline = &offer;
    standing.speed_up = comparison.speed_up(offer);
    standing.range = range_of_speed(offer, *comparison.baseline);
    standing.unbeaten = offer.cost && !offer.fit.failed &&
                        std::ranges::none_of(comparison.standings, [&](const Standing& other) {
                          return beats_on_both(*other.offer, offer);
                        });
    if (!has_price(offer)) continue;
    if (first_priced == nullptr) first_priced = &offer;
    standing.work_per_money =
        std::exp(log_work_per_money(offer) - log_work_per_money(*first_priced));
    const double price = offer.cost.value_or(0) / first_priced->cost.value_or(0);
    if (const auto speed = range_of_speed(offer, *first_priced))
      standing.work_per_money_range = {speed->low / price, speed->high / price};
  }
}

void rank_standings(Comparison& comparison) {
  std::vector<Standing>& standings = comparison.standings;
  std::ranges::stable_sort(standings, {}, [](const Standing& standing) {
    const Offer& offer = *standing.offer;
    return std::tuple(!offer.is_listed(), offer.is_listed() ? offer.nodes : 0,
                      -standing.speed_up.value_or(0));
  });
  for (auto one = standings.begin(); one != standings.end(); ++one) {
    for (auto other = one + 1; other != standings.end(); ++other) {
      const bool are_rivals =
          (one->from_budget && other->from_budget) ||
          (one->offer->nodes == other->offer->nodes && other->offer->is_listed());
      if (!are_rivals || !one->speed_up || !other->speed_up) continue;
      const double lead = one->offer->log_speed() - other->offer->log_speed();
      if (!is_tie(lead, *one->offer, *other->offer)) continue;
      comparison.ties.push_back(lead >= 0 ? Tie{one->offer, other->offer}
                                          : Tie{other->offer, one->offer});
    }
  }
}

/// The candidate's smallest cluster that is within 1% of its `largest`'s speed, or faster.
const Offer& smallest_as_fast(const Comparison& comparison, const Offer& largest) {
  const Offer* smallest = &largest;
  for (const Standing& standing : comparison.standings) {
    const Offer& offer = *standing.offer;
    if (offer.design.candidate == largest.design.candidate && offer.nodes < smallest->nodes &&
        offer.finishes() && is_nearly_as_fast(offer, largest)) {
      smallest = &offer;
    }
  }
  return *smallest;
}

void choose_finalists(Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<const Offer*>& finalists = comparison.finalists;
  for (const Candidate& candidate : study.candidates) {
    for (const Standing& standing : comparison.standings) {
      const Offer& offer = *standing.offer;
      if (offer.design.candidate != &candidate || !offer.finishes()) continue;
      if (study.budget ? standing.from_budget : offer.nodes == candidate.sizes.back()) {
        finalists.push_back(study.budget ? &offer : &smallest_as_fast(comparison, offer));
      }
    }
  }
  using enum Comparison::Goal;
  const bool all_priced =
      std::ranges::all_of(finalists, [](const Offer* offer) { return has_price(*offer); });
  comparison.goal = study.budget ? speed_within_budget : all_priced ? work_per_money : speed;
  std::ranges::stable_sort(finalists, {}, [&](const Offer* offer) {
    return std::pair(
        comparison.goal == work_per_money ? -log_work_per_money(*offer) : -offer->log_speed(),
        offer->cost.value_or(0));
  });
}

}  // namespace

const Standing& Comparison::standing_of(const Offer& offer) const {
  const auto found = std::ranges::find(standings, &offer, &Standing::offer);
  invariant(found != standings.end(), "an examined offer has a standing");
  return *found;
}

bool Comparison::has_contest() const {
  return verdict.kind == StudyVerdict::Kind::too_close ||
         (verdict.decided() && finalists.size() > 1);
}

const Offer& Comparison::runner_up() const {
  return verdict.others.empty() ? *finalists.at(1) : *verdict.others.front();
}

bool Comparison::any_hang() const {
  return std::ranges::any_of(standings, [](const Standing& one) { return !one.offer->finishes(); });
}

bool Comparison::has_large_run() const {
  return std::ranges::any_of(standings, &Offer::has_large_run, &Standing::offer);
}

double Comparison::lead(const Offer& one, const Offer& other) const {
  return goal == Goal::work_per_money ? log_work_per_money(one) - log_work_per_money(other)
                                      : one.log_speed() - other.log_speed();
}

std::optional<double> Comparison::speed_up(const Offer& offer,
                                           std::optional<std::size_t> workload) const {
  if (baseline == nullptr || !(workload ? offer.runs[*workload].outcome.ok() : offer.finishes())) {
    return std::nullopt;
  }
  return std::exp(workload ? offer.log_speed(*workload) - baseline->log_speed(*workload)
                           : offer.log_speed() - baseline->log_speed());
}

std::string why_fruitless(const BudgetSearch& search) {
  const std::string name = in_quotes(search.candidate().name);
  if (search.tried().empty()) {
    return search.candidate().prices.node.value_or(0) > 0
               ? fmt::format("the budget does not buy two nodes of {}", name)
               : fmt::format(
                     "{} has no listed size within the budget, and no price for a node to "
                     "search by",
                     name);
  }
  for (const WorkloadRun& run : search.tried().front()->runs) {
    if (run.outcome.status != TrialOutcome::Status::refused) continue;
    return fmt::format("no size of {} within the budget runs the workloads: {}", name,
                       run.outcome.messages.front());
  }
  for (const Offer* offer : search.tried()) {
    if (const auto workload = offer->too_small_workload()) return too_small_text(*offer, *workload);
  }
  return fmt::format("a workload hangs or runs out of memory on every size of {} within the budget",
                     name);
}

Comparison begin_comparison(const Study& study, Offers& offers) {
  Comparison comparison{.study = &study};
  for (const Candidate& candidate : study.candidates) {
    for (const int nodes : candidate.sizes) {
      comparison.standings.push_back({&offers.examined({&candidate}, nodes)});
    }
  }
  comparison.break_evens = start_break_evens(study, offers);
  if (!study.budget) return comparison;
  for (const Candidate& candidate : study.candidates) {
    comparison.searches.emplace_back(study, candidate, offers);
  }
  return comparison;
}

std::string runs_to_follow(const Comparison& comparison) {
  if (comparison.searches.empty() && comparison.break_evens.empty()) return "";
  return fmt::format(
      "It leaves out up to {} more rounds of searching, each announced if it is long",
      refining_rounds + (comparison.searches.empty() ? 0 : 1));
}

void finish_comparison(Comparison& comparison, Offers& offers, TrialQueue& queue,
                       bool every_sheet) {
  refuse_unused_nodes(comparison);
  refine_searches(comparison, offers, queue);
  std::erase_if(comparison.break_evens,
                [](const BreakEven& pair) { return pair.contests().empty(); });
  comparison.capped = std::ranges::any_of(comparison.searches, &BudgetSearch::was_capped) ||
                      std::ranges::any_of(comparison.break_evens, &BreakEven::was_capped);
  add_budget_winners(comparison, offers);
  queue.run("best within the budget");
  score_standings(comparison);
  rank_standings(comparison);
  choose_finalists(comparison);
  comparison.verdict = verdict_on(comparison);
  if (comparison.has_contest())
    comparison.narrowing = best_narrowing(*comparison.finalists.front(), comparison.runner_up());
  for (const Offer* offer : comparison.finalists) {
    if (!offer->fit.failed) add_acceptance_sheet(*offer, comparison.sheets, queue);
    if (!every_sheet) break;
  }
  queue.run("acceptance figures");
}

}  // namespace weft
