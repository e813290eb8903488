#include "analysis/study/break_even.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace weft {

double Contest::advantage() const {
  return std::exp(dearer->log_speed() - cheaper->log_speed());
}

BreakEven::BreakEven(const Study& study, const Candidate& dearer, const Candidate& cheaper,
                     Offers& offers)
    : dearer_(&dearer), cheaper_(&cheaper), max_nodes_(study.max_nodes) {
  for (const int nodes : dearer.sizes) enter(offers, nodes);
}

void BreakEven::enter(Offers& offers, int nodes) {
  Entry& entry = entries_[nodes];
  entry.dearer = offers.timed({dearer_}, nodes);
  if (entry.dearer == nullptr) return;
  const Design rival{cheaper_};
  const auto most = rival.nodes_for(entry.dearer->price.value_or(0), max_nodes_);
  if (!most) return;
  // The buyer of the cheaper network need not take an awkward number of nodes, or any more at all.
  for (const int count : std::set{*most, round_node_count(*most), std::min(nodes, *most)}) {
    if (const Offer* offer = offers.timed(rival, count)) entry.rivals.push_back(offer);
  }
}

bool BreakEven::refine(Offers& offers) {
  constexpr double close_enough = 1.2;
  const auto low = last_loss();
  const auto high = wins_from();
  if (!low || !high || *high <= close_enough * *low) return false;
  const int middle = round_node_count(static_cast<int>(std::lround(std::sqrt(1.0 * *low * *high))));
  if (middle <= *low || entries_.contains(middle)) return false;
  enter(offers, middle);
  return true;
}

std::vector<Contest> BreakEven::contests() const {
  std::vector<Contest> contests;
  for (const auto& [nodes, entry] : entries_) {
    const Offer* rival = fastest_of(entry.rivals);
    if (rival != nullptr && entry.dearer->finishes()) contests.push_back({entry.dearer, rival});
  }
  return contests;
}

std::optional<int> BreakEven::wins_from() const {
  const int loss = last_loss().value_or(0);
  for (const Contest& contest : contests()) {
    if (contest.dearer->nodes > loss) return contest.dearer->nodes;
  }
  return std::nullopt;
}

std::optional<int> BreakEven::last_loss() const {
  std::optional<int> nodes;
  for (const Contest& contest : contests()) {
    if (!contest.dearer_wins()) nodes = contest.dearer->nodes;
  }
  return nodes;
}

std::vector<BreakEven> start_break_evens(const Study& study, Offers& offers) {
  std::vector<std::pair<double, const Candidate*>> by_node_price;
  for (const Candidate& candidate : study.candidates) {
    if (candidate.sizes.empty() || candidate.prices.node.value_or(0) == 0) continue;
    const Offer& largest = offers.examined({&candidate}, candidate.sizes.back());
    by_node_price.emplace_back(largest.price.value_or(0) / largest.nodes, &candidate);
  }
  std::ranges::sort(by_node_price);
  std::vector<BreakEven> pairs;
  for (std::size_t i = 1; i < by_node_price.size(); ++i) {
    for (const std::size_t j : std::set<std::size_t>{0, i - 1}) {
      if (by_node_price[j].first == by_node_price[i].first) continue;
      pairs.emplace_back(study, *by_node_price[i].second, *by_node_price[j].second, offers);
    }
  }
  return pairs;
}

}  // namespace weft
