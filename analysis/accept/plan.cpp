#include "analysis/accept/plan.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "analysis/accept/plan_routes.hpp"
#include "analysis/study/acceptance.hpp"
#include "models/cluster_params.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// A value for each port, link or node.
template <class T>
class Numbered {
 public:
  explicit Numbered(int count) : values_(static_cast<std::size_t>(count)) {}
  decltype(auto) operator[](int number) { return values_[static_cast<std::size_t>(number)]; }
  decltype(auto) operator[](int number) const { return values_[static_cast<std::size_t>(number)]; }

 private:
  std::vector<T> values_;
};

/// Which pairs cross each cable, as a hash. Two cables can be told apart if those differ. A node's
/// cable stands for the node.
class Signatures {
 public:
  explicit Signatures(const Wiring& wiring) : wiring_(wiring), hashes_(wiring.ports()) {
    holders_[0] = wiring.ports();
  }

  [[nodiscard]] bool is_shared(int link) const { return holders_.at(hash_of(link)) > 1; }

  /// Whether a pair with this route would tell `link` from some cable that is like it so far.
  [[nodiscard]] bool tells(const std::vector<int>& route, int link) const {
    const auto is_alike = [&](int other) { return hash_of(other) == hash_of(link); };
    return std::ranges::count_if(route, is_alike) < holders_.at(hash_of(link));
  }

  void add(const std::vector<int>& route) {
    const std::uint64_t pair = scramble(++pairs_);
    for (const int link : route) {
      --holders_[hash_of(link)];
      ++holders_[hashes_[cable_of(link)] += pair];
    }
  }

 private:
  [[nodiscard]] int cable_of(int link) const { return std::min(link, wiring_.peer(link)); }
  [[nodiscard]] std::uint64_t hash_of(int link) const { return hashes_[cable_of(link)]; }

  const Wiring& wiring_;
  Numbered<std::uint64_t> hashes_;
  std::unordered_map<std::uint64_t, int> holders_;
  std::uint64_t pairs_ = 0;
};

/// Fills one round after another, greedily, until no pair would show anything more. It counts only
/// the way from sender to receiver as tested, and keeps both ways free for osu_bibw.
class Planner {
 public:
  Planner(const Topology& topology, int rails, bool bonded)
      : wiring_(topology.wiring()),
        index_(topology, rails),
        bonded_(bonded),
        hashed_(topology.multipath() == Multipath::by_flow),
        signatures_(wiring_),
        crossed_(wiring_.ports()),
        partners_(wiring_.endpoints()),
        link_busy_in_(wiring_.ports()),
        node_busy_in_(wiring_.nodes()) {
    plan_.rails = rails;
  }

  AcceptancePlan plan() && {
    // The first round tries the nodes alone, by routes that are beyond doubt.
    start_round();
    serve_nodes();
    while (!plan_.rounds.back().empty()) {
      start_round();
      serve_links([&](int link) { return !crossed_[link]; });
      if (!hashed_) serve_links([&](int link) { return signatures_.is_shared(link); });
      serve_nodes();
    }
    plan_.rounds.pop_back();
    for (PlannedRound& round : plan_.rounds) give_turns(round);
    take_stock();
    return std::move(plan_);
  }

 private:
  /// Of the pairs that might serve one link or node in one round.
  static constexpr int most_tries = 64;

  struct Candidate {
    int from = 0;  // endpoints
    int to = 0;
    std::vector<int> route;
    std::vector<int> held;  // the links that no other pair of its round may use
  };

  [[nodiscard]] int round() const { return static_cast<int>(plan_.rounds.size()); }
  void start_round() { plan_.rounds.emplace_back(); }
  [[nodiscard]] bool is_busy(int link) const { return link_busy_in_[link] == round(); }
  [[nodiscard]] bool any_busy(const std::vector<int>& links) const {
    return std::ranges::any_of(links, [&](int link) { return is_busy(link); });
  }
  [[nodiscard]] bool is_free(int endpoint) const {
    return node_busy_in_[wiring_.owner(endpoint)] != round();
  }
  [[nodiscard]] bool are_partners(int one, int other) const {
    return std::ranges::count(partners_[one], other) > 0;
  }
  [[nodiscard]] const std::vector<int>& neighbours_of(int endpoint) const {
    return index_.on_switch(wiring_.neighbour(endpoint), index_.rail_of(endpoint));
  }

  /// Nothing if the two would share a link with a pair of this round.
  [[nodiscard]] std::optional<Candidate> candidate(int from, int to) const {
    Candidate pair{from, to, index_.route(from, to)};
    const auto hold = [&](int one, int other) {
      const std::vector<int> links =
          hashed_ ? index_.any_route(one, other) : index_.route(one, other);
      pair.held.insert(pair.held.end(), links.begin(), links.end());
      return !any_busy(links);
    };
    const int sender = wiring_.owner(from);
    for (int port = 0; port < (bonded_ ? wiring_.port_count(sender) : 1); ++port) {
      const int one = bonded_ ? wiring_.endpoint({sender, port}) : from;
      const int other = bonded_ ? wiring_.endpoint({wiring_.owner(to), port}) : to;
      if (!hold(one, other) || !hold(other, one)) return std::nullopt;
    }
    return pair;
  }

  void add(const Candidate& pair) {
    for (const int link : pair.held) link_busy_in_[link] = round();
    for (const int link : pair.route) crossed_[link] = true;
    signatures_.add(pair.route);
    if (!are_partners(pair.from, pair.to)) {
      partners_[pair.from].push_back(pair.to);
      partners_[pair.to].push_back(pair.from);
    }
    const PlannedPair nodes{wiring_.owner(pair.from), wiring_.owner(pair.to),
                            index_.rail_of(pair.from)};
    node_busy_in_[nodes.from] = node_busy_in_[nodes.to] = round();
    plan_.rounds.back().push_back(nodes);
  }

  [[nodiscard]] int worth(int link) const {
    if (is_busy(link)) return -1;
    return !crossed_[link] ? 2 : signatures_.is_shared(link) ? 1 : 0;
  }

  template <class Wanted>
  void serve_links(Wanted is_wanted) {
    for (int link = wiring_.endpoints(); link < wiring_.ports(); ++link) {
      if (wiring_.neighbour(link) < wiring_.nodes() || is_busy(link) || !is_wanted(link)) continue;
      if (const std::optional<Candidate> pair = best_across(link)) add(*pair);
    }
  }

  /// The pair that shows most for each link that it takes up.
  [[nodiscard]] std::optional<Candidate> best_across(int link) const {
    const int enough_found = hashed_ ? 2 : 8;
    std::optional<Candidate> best;
    double best_worth = 0;
    int found = 0;
    for (const int to : index_.destinations(link)) {
      if (!is_free(to) || any_busy(index_.route(link, to))) continue;
      int tries = 0;
      const auto take = [&](int device) {
        for (const int from : index_.on_switch(device, index_.rail_of(to))) {
          if (!is_free(from)) continue;
          if (++tries > most_tries) return true;
          const std::vector<int> route = index_.route(from, to);
          if (crossed_[link] && !signatures_.tells(route, link)) continue;
          std::optional<Candidate> pair = candidate(from, to);
          if (!pair && hashed_) return false;  // all of a switch hold the same links
          if (!pair) continue;
          double mean = are_partners(from, to) ? 0 : 0.5;
          for (const int each : std::span(route).subspan(1, route.size() - 2)) mean += worth(each);
          mean /= static_cast<double>(route.size() - 2);
          if (!best || mean > best_worth) {
            best = std::move(pair);
            best_worth = mean;
          }
          ++found;
          return true;
        }
        return false;
      };
      index_.find_sources(
          link, to, [&](int each) { return worth(each); }, take);
      if (found == enough_found) break;
    }
    return best;
  }

  [[nodiscard]] bool wants_neighbour(int endpoint) const {
    const auto is_near = [&](int other) {
      return wiring_.neighbour(other) == wiring_.neighbour(endpoint);
    };
    return neighbours_of(endpoint).size() > 1 && std::ranges::none_of(partners_[endpoint], is_near);
  }
  [[nodiscard]] bool wants_partner(int endpoint) const {
    return partners_[endpoint].size() < 2 || wants_neighbour(endpoint) ||
           signatures_.is_shared(endpoint);
  }

  void serve_nodes() {
    for (int rail = 0; rail < plan_.rails; ++rail) {
      const std::vector<int>& all = index_.on_rail(rail);
      for (std::size_t step = 0; step < all.size(); ++step) {
        // Starting one further on in each round makes a ring of pairs, which leaves no node over.
        const int from = all[(step + plan_.rounds.size() - 1) % all.size()];
        if (!is_free(from) || !wants_partner(from)) continue;
        const std::vector<int>& near = neighbours_of(from);
        if (pair_up(from, near, true) || pair_up(from, near, false) || wants_neighbour(from))
          continue;
        if (!pair_up(from, all, true)) pair_up(from, all, false);
      }
    }
  }

  /// Gives `from` the next of `others` that will do; with `choosy`, one that wants a partner too.
  bool pair_up(int from, const std::vector<int>& others, bool choosy) {
    const auto place =
        static_cast<std::size_t>(std::ranges::lower_bound(others, from) - others.begin());
    const bool wants_new = partners_[from].size() < 2 || wants_neighbour(from);
    int tries = 0;
    for (std::size_t step = 1; step < others.size() && tries < most_tries; ++step) {
      const int to = others[(place + step) % others.size()];
      if (!is_free(to) || are_partners(from, to) || (choosy && !wants_partner(to))) continue;
      ++tries;
      const std::optional<Candidate> pair = candidate(from, to);
      if (!pair || !(wants_new || signatures_.tells(pair->route, from))) continue;
      add(*pair);
      return true;
    }
    return false;
  }

  void give_turns(PlannedRound& round) const {
    std::set<std::pair<int, int>> taken;  // a switch and a turn
    for (PlannedPair& pair : round) {
      const int one = wiring_.neighbour(wiring_.endpoint({pair.from, pair.rail}));
      const int other = wiring_.neighbour(wiring_.endpoint({pair.to, pair.rail}));
      if (one == other || wiring_.is_node(one)) continue;
      pair.turn = 1;
      while (taken.contains({one, pair.turn}) || taken.contains({other, pair.turn})) ++pair.turn;
      taken.insert({{one, pair.turn}, {other, pair.turn}});
    }
  }

  void take_stock() {
    for (int link = wiring_.endpoints(); link < wiring_.ports(); ++link) {
      const int back = wiring_.peer(link);
      if (wiring_.neighbour(link) < wiring_.nodes()) continue;
      invariant(crossed_[link] || index_.destinations(link).empty(), "a routed link is crossed");
      if (back < link) continue;
      const bool is_crossed = crossed_[link] || crossed_[back];
      (is_crossed ? plan_.crossed : plan_.unrouted).push_back(link);
      if (crossed_[link] != crossed_[back]) ++plan_.one_way;
      if (is_crossed && !hashed_ && signatures_.is_shared(link)) plan_.alike.push_back(link);
    }
    std::set<int> few;
    for (int rail = 0; rail < plan_.rails; ++rail) {
      for (const int endpoint : index_.on_rail(rail)) {
        if (partners_[endpoint].size() < 2) few.insert(wiring_.owner(endpoint));
      }
    }
    plan_.few_partners.assign(few.begin(), few.end());
  }

  const Wiring& wiring_;
  RouteIndex index_;
  bool bonded_;
  bool hashed_;  // nobody can know which of the shortest routes a pair will take
  Signatures signatures_;
  Numbered<bool> crossed_;
  Numbered<std::vector<int>> partners_;
  Numbered<int> link_busy_in_;  // the last round that used it, from 1
  Numbered<int> node_busy_in_;
  AcceptancePlan plan_;
};

/// The sheet's benchmarks, less osu_multi_lat, which for one pair is osu_latency again. The counts
/// of messages are OSU's defaults, warm-up included.
std::vector<PlannedRun> runs_on(const ClusterParams& cluster) {
  constexpr Bytes least = AcceptanceSheet::least_streamed;
  constexpr Bytes most = AcceptanceSheet::most_streamed;
  const Time latency = cluster.transport->in_kernel ? 30_us : 3_us;  // assumed
  Time ping_pong;
  for (Bytes size = 8_B; size <= least; size = size * 2)
    ping_pong += (latency + size / cluster.fabric.link_rate) * 2 * (size <= 8_KiB ? 10'100 : 1'010);
  const Time stream = (most * 2 - least) * 64 * 22 / cluster.fabric.link_rate;
  return {{"osu_latency", 8_B, least, ping_pong},
          {"osu_bw", least, most, stream},
          {"osu_bibw", least, most, stream}};
}

}  // namespace

std::int64_t AcceptancePlan::pairs() const {
  std::int64_t count = 0;
  for (const PlannedRound& round : rounds) count += std::ssize(round);
  return count;
}

Time AcceptancePlan::duration() const {
  // Both assumed: MPI's start, and Slurm's work for each step, which it does one at a time.
  const Time launch = 2000_ms;
  const Time each_step = 20_ms;
  Time all;
  for (const PlannedRun& run : runs)
    all += (run.time + launch) * std::ssize(rounds) + each_step * pairs();
  return all;
}

AcceptancePlan plan_acceptance(const Platform& platform) {
  const ClusterParams& cluster = platform.params();
  if (platform.nodes() < 2)
    throw InputError("a plan needs two nodes or more; raise the platform's nodes.count");
  const bool bonded = cluster.tcp.bonding.enabled();
  AcceptancePlan plan =
      Planner(*cluster.fabric.topology, bonded ? 1 : cluster.fabric.rails(), bonded).plan();
  plan.runs = runs_on(cluster);
  return plan;
}

}  // namespace weft
