#include "analysis/study/break_even.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/study/uncertainty.hpp"

namespace weft {

double Contest::advantage() const {
  return std::exp(dearer->log_speed() - cheaper->log_speed());
}

BreakEven::BreakEven(const Offer& dearer, const Offer& cheaper, Offers& offers)
    : dearer_(&dearer), cheaper_(&cheaper) {
  for (const int nodes : dearer.design.candidate->sizes) enter(offers, nodes);
}

void BreakEven::enter(Offers& offers, int nodes) {
  const Study& study = *dearer_->study;
  Entry& entry = entries_[nodes];
  entry.dearer = offers.timed(dearer_->design, nodes);
  if (entry.dearer == nullptr) return;
  const auto most = cheaper_->design.nodes_for(entry.dearer->cost.value_or(0), study.max_nodes);
  if (!most) return;
  // The buyer of the cheaper network need not take an awkward number of nodes, or any more at all.
  std::set counts{study.size_to_try(*most), round_node_count(*most)};
  if (nodes <= *most) counts.insert(nodes);
  entry.stops_short = entry.dearer->has_large_run() && *counts.rbegin() > nodes;
  if (entry.stops_short) counts = {nodes};
  capped_ = capped_ || (*most == study.max_nodes && !entry.stops_short);
  for (const int count : counts) {
    if (const Offer* offer = offers.timed(cheaper_->design, count)) entry.rivals.push_back(offer);
  }
  if (entry.rivals.empty()) return;
  entry.unspent = std::log(entry.dearer->cost.value_or(0) / entry.rivals.back()->cost.value_or(0));
}

bool BreakEven::refine(Offers& offers) {
  constexpr double close_enough = 1.2;
  const auto low = last_size_not_won();
  const auto high = wins_from();
  if (!low || !high || *high <= close_enough * *low) return false;
  if (entries_.at(*high).dearer->has_large_run()) return false;
  const int middle = round_node_count(static_cast<int>(std::lround(std::sqrt(1.0 * *low * *high))));
  if (middle <= *low || entries_.contains(middle)) return false;
  enter(offers, middle);
  return true;
}

std::vector<Contest> BreakEven::contests() const {
  std::vector<Contest> contests;
  for (const auto& [nodes, entry] : entries_) {
    const Offer* rival = fastest_of(entry.rivals);
    if (rival == nullptr || !entry.dearer->finishes()) continue;
    const auto is_too_large = [](const Offer* one) {
      return one->too_small_workload().has_value();
    };
    if (rival->nodes <= nodes && std::ranges::any_of(entry.rivals, is_too_large)) continue;
    // A win must stand even if what the rival leaves unspent bought speed in proportion.
    double lead = entry.dearer->log_speed() - rival->log_speed();
    if (entry.rivals.back()->nodes == nodes && !entry.stops_short) {
      lead -= entry.unspent;  // it buys no further node, so this is work for the money
    } else if (lead > 0 && rival == entry.rivals.back()) {
      lead = std::max(0.0, lead - entry.unspent);
    }
    const bool has_samples = entry.dearer->examined && rival->examined;
    const bool close =
        is_tie(lead, *entry.dearer, *rival) || (!has_samples && is_tie(lead, *dearer_, *cheaper_));
    contests.push_back({entry.dearer, rival, close, lead > 0, close && entry.stops_short});
  }
  return contests;
}

std::optional<int> BreakEven::wins_from() const {
  const int not_won = last_size_not_won().value_or(0);
  for (const Contest& contest : contests()) {
    if (contest.dearer->nodes > not_won) return contest.dearer->nodes;
  }
  return std::nullopt;
}

std::optional<int> BreakEven::last_size_not_won() const {
  std::optional<int> nodes;
  for (const Contest& contest : contests()) {
    if (!contest.dearer_wins()) nodes = contest.dearer->nodes;
  }
  return nodes;
}

std::optional<int> BreakEven::last_loss() const {
  std::optional<int> nodes;
  for (const Contest& contest : contests()) {
    if (contest.dearer_loses()) nodes = contest.dearer->nodes;
  }
  return nodes;
}

std::vector<BreakEven> start_break_evens(const Study& study, Offers& offers) {
  std::vector<const Offer*> largest;
  for (const Candidate& candidate : study.candidates) {
    if (candidate.sizes.empty() || candidate.prices.node.value_or(0) == 0) continue;
    largest.push_back(&offers.examined({&candidate}, candidate.sizes.back()));
  }
  const auto price_of_a_node = [](const Offer* offer) {
    return offer->cost.value_or(0) / offer->nodes;
  };
  std::ranges::stable_sort(largest, {}, price_of_a_node);
  std::vector<BreakEven> pairs;
  for (std::size_t i = 1; i < largest.size(); ++i) {
    for (const std::size_t j : std::set<std::size_t>{0, i - 1}) {
      if (price_of_a_node(largest[j]) == price_of_a_node(largest[i])) continue;
      pairs.emplace_back(*largest[i], *largest[j], offers);
    }
  }
  return pairs;
}

}  // namespace weft
