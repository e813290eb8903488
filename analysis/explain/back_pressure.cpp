#include "analysis/explain/back_pressure.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "models/network/wiring.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// Past this, the rest of the run goes unwatched, which keeps the memory under 100 MB.
constexpr std::size_t most_passages = 500'000;
constexpr std::size_t most_roots = 3;
constexpr std::size_t most_victims = 5;
// A victim is held for so much of the time that it uses the link, and of the time in question.
constexpr double least_of_its_time = 0.1;
constexpr double least_of_scale = 0.15;
/// A link whose stalls make up this much of a wait for it is not the root.
constexpr double least_of_a_wait = 0.2;
/// A node that sends nothing longer over a link only answers, and does not load it.
constexpr Bytes longest_answer = 256_B;

}  // namespace

std::size_t BackPressureObserver::PlaceHash::operator()(const Place& place) const {
  const auto [link, from, to] = place;
  return scramble(static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint64_t>(to)) +
         static_cast<std::uint64_t>(link);
}

BackPressureObserver::BackPressureObserver(const Wiring& wiring)
    : wiring_(wiring), links_(static_cast<std::size_t>(wiring.ports())) {}

void BackPressureObserver::note_stall(const Crossing& crossing) {
  LinkState& link = links_[static_cast<std::size_t>(crossing.link)];
  const Time idle_from = std::max(link.free_at, crossing.ready);
  link.free_at = std::max(link.free_at, crossing.start) + (crossing.end - crossing.start);
  link.busy += crossing.end - crossing.start;
  if (crossing.start <= idle_from) return;
  const bool to_node = wiring_.is_node(wiring_.neighbour(crossing.link));
  // With no queue ahead, the buffer is merely too small for the cable's length.
  if (!to_node && (link.blamed == none || link.blamed_until < idle_from)) return;
  link.root = to_node ? crossing.link : link.blamed;
  link.stalled += crossing.start - idle_from;
  link.stall_end = crossing.start;
}

/// Of the trains that have lately left an input's buffer, the one that stayed longest filled it.
void BackPressureObserver::blame(int input, int root, Time wait, const Crossing& crossing) {
  LinkState& link = links_[static_cast<std::size_t>(input)];
  const bool is_stale = crossing.start > link.blamed_until + link.blamed_wait;
  if (root != link.blamed && wait < link.blamed_wait && !is_stale) return;
  link.blamed = root;
  link.blamed_wait = wait;
  link.blamed_until = crossing.end;
}

void BackPressureObserver::crossed(const Train& train, const Crossing& crossing) {
  if (passages_.size() >= most_passages) return;
  note_stall(crossing);
  const LinkState& link = links_[static_cast<std::size_t>(crossing.link)];
  const Place place{crossing.link, train.from.node, train.to.node};
  Passage& passage = passages_.try_emplace(place, Passage{crossing.ready}).first->second;
  // Trains of one flow wait side by side, and each stretch of waiting counts once.
  const Time since = std::max(crossing.ready, passage.last_start);
  const Time held = std::min(link.stalled - passage.stalled_then, link.stall_end - since);
  passage = {passage.first_ready, crossing.start, link.stalled,
             std::max(passage.largest, train.size)};
  if (held > Time() && link.root != crossing.link) held_by_root_[link.root][place] += held;

  if (crossing.link < wiring_.endpoints() || crossing.start == crossing.ready) return;
  const bool passes_it_on =
      held > Time() && held >= (crossing.start - since).scaled(least_of_a_wait);
  blame(train.link, passes_it_on ? link.root : crossing.link, crossing.start - crossing.ready,
        crossing);
}

Ends BackPressureObserver::ends_of(int link) const {
  return {wiring_.name(wiring_.owner(link)), wiring_.name(wiring_.neighbour(link))};
}

bool BackPressureObserver::is_victim(int root, const Place& place, Time held, Time scale) const {
  const Passage& passage = passages_.at(place);
  return !passages_.contains({root, std::get<1>(place), std::get<2>(place)}) &&
         held >= (passage.last_start - passage.first_ready).scaled(least_of_its_time) &&
         held >= scale.scaled(least_of_scale);
}

BackPressure BackPressureObserver::describe(int root, Time scale) const {
  const LinkState& state = links_[static_cast<std::size_t>(root)];
  BackPressure found{.root = ends_of(root),
                     .slow_receiver = wiring_.is_node(wiring_.neighbour(root)) &&
                                      state.stalled > state.busy.scaled(0.1)};
  std::set<int> senders;
  std::set<std::pair<int, int>> culprits;
  for (const auto& [place, passage] : passages_) {
    const auto [link, from, to] = place;
    if (link != root || passage.largest <= longest_answer) continue;
    senders.insert(from);
    culprits.emplace(from, to);
  }
  found.senders = static_cast<int>(senders.size());

  // Behind the links that it shares with the culprits, a flow also stalls for the sharing itself.
  std::map<std::pair<int, int>, std::tuple<bool, Time, int>> worst;
  for (const auto& [place, held] : held_by_root_.at(root)) {
    const auto [link, from, to] = place;
    const bool shared = std::ranges::any_of(culprits, [&, at = link](const auto& culprit) {
      return passages_.contains({at, culprit.first, culprit.second});
    });
    auto& entry = worst[{from, to}];
    entry = std::max(entry, {shared, held, link});
  }
  for (const auto& [nodes, entry] : worst) {
    const auto [shared, held, link] = entry;
    if (!is_victim(root, {link, nodes.first, nodes.second}, held, scale)) continue;
    found.victims.push_back(
        {{wiring_.name(nodes.first), wiring_.name(nodes.second)}, ends_of(link), held});
  }
  std::ranges::stable_sort(found.victims, std::greater(), &Bystander::held);
  found.victim_count = found.victims.size();
  found.victims.resize(std::min(found.victim_count, most_victims));
  return found;
}

std::vector<BackPressure> BackPressureObserver::findings(Time scale) const {
  std::vector<std::pair<Time, int>> roots;
  for (const auto& [root, holds] : held_by_root_) {
    Time longest;
    for (const auto& [place, held] : holds) {
      if (is_victim(root, place, held, scale)) longest = std::max(longest, held);
    }
    if (longest > Time()) roots.emplace_back(longest, root);
  }
  std::ranges::sort(roots, std::greater());
  roots.resize(std::min(roots.size(), 4 * most_roots));
  std::vector<BackPressure> found;
  for (const auto& [longest, root] : roots) {
    if (BackPressure one = describe(root, scale); one.victim_count > 0)
      found.push_back(std::move(one));
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const BackPressure& one) { return one.victims.front().held; });
  found.resize(std::min(found.size(), most_roots));
  return found;
}

}  // namespace weft
