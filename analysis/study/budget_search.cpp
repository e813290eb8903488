#include "analysis/study/budget_search.hpp"

#include <algorithm>
#include <set>

namespace weft {
namespace {

/// Up to here, every size is tried.
constexpr int few_nodes = 12;

std::set<int> size_ladder(const Design& design, int most) {
  std::set<int> sizes{most, round_node_count(most), round_node_count(most * 7 / 8),
                      round_node_count(most * 3 / 4)};
  if (const auto leaf = nodes_per_leaf(design.platform(most))) sizes.insert(most / *leaf * *leaf);
  for (int nodes = 2; nodes < most; nodes = most <= few_nodes ? nodes + 1 : nodes * 2) {
    sizes.insert(nodes);
  }
  std::erase_if(sizes, [](int nodes) { return nodes < 2; });
  return sizes;
}

}  // namespace

BudgetSearch::BudgetSearch(const Study& study, const Candidate& candidate, Offers& offers)
    : candidate_(&candidate) {
  for (const int nodes : candidate.sizes) try_size(offers, {&candidate}, nodes);
  // A lump sum, or the price of a network alone, does not say what one more node would cost.
  if (candidate.prices.node.value_or(0) == 0) return;
  for (const Design& design : designs_of(candidate, study.oversubscriptions)) {
    const auto most = design.nodes_for(study.budget.value_or(0), study.max_nodes);
    if (!most) continue;
    capped_ = capped_ || *most == study.max_nodes;
    for (const int nodes : size_ladder(design, *most))
      try_size(offers, design, study.size_to_try(nodes));
  }
}

bool BudgetSearch::try_size(Offers& offers, const Design& design, int nodes) {
  const Offer* offer = offers.timed(design, nodes);
  if (offer == nullptr || !offer->within_budget() || std::ranges::count(tried_, offer) > 0) {
    return false;
  }
  tried_.push_back(offer);
  return true;
}

bool BudgetSearch::was_capped() const {
  const auto largest = std::ranges::max_element(tried_, {}, &Offer::nodes);
  return capped_ && largest != tried_.end() && !(*largest)->too_small_workload();
}

/// Where a workload left nodes idle, tries the cluster without them.
bool BudgetSearch::try_sizes_in_use(Offers& offers) {
  bool asked = false;
  for (const Offer* offer : std::vector(tried_)) {
    const auto workload = offer->too_small_workload();
    if (!workload) continue;
    const TrialOutcome& outcome = offer->runs[*workload].outcome;
    const int in_use = outcome.nodes - outcome.idle_nodes;
    asked = (in_use >= 2 && try_size(offers, offer->design, in_use)) || asked;
  }
  return asked;
}

bool BudgetSearch::refine(Offers& offers) {
  if (candidate_->prices.node.value_or(0) == 0) return false;
  if (try_sizes_in_use(offers)) return true;
  const Offer* leader = best();
  if (leader == nullptr) return false;
  std::set<int> sizes;
  for (const Offer* offer : tried_) {
    if (offer->design.oversubscription == leader->design.oversubscription)
      sizes.insert(offer->nodes);
  }
  const auto try_between = [&](int low, int high) {
    const int middle = (low + high) / 2;
    const int round = round_node_count(middle);
    return try_size(offers, leader->design,
                    round > low ? round : std::max(low, leader->study->size_to_try(middle)));
  };
  const auto place = sizes.find(leader->nodes);
  const bool below = place != sizes.begin() && try_between(*std::prev(place), *place);
  const bool above = std::next(place) != sizes.end() && try_between(*place, *std::next(place));
  return below || above;
}

}  // namespace weft
