#include "analysis/accept/acceptance.hpp"

#include <fmt/core.h>

#include <map>
#include <queue>
#include <set>
#include <utility>

#include "analysis/accept/gpu_jobs.hpp"
#include "analysis/accept/listed_faults.hpp"
#include "analysis/accept/missing.hpp"
#include "analysis/accept/parts.hpp"
#include "analysis/accept/slow_routes.hpp"
#include "input/text.hpp"
#include "validation/pairs/host_names.hpp"

namespace weft {
namespace {

using Accused = Suspicion::Kind;

/// A part is named on an assumed order of the nodes only if so many pairs bear it out.
constexpr std::int64_t least_coincidence = 6;
/// So many neighbours that are slow alike are unlikely to have a fault each.
constexpr std::size_t fewest_alike = 4;
// How much longer than the best a lone figure may take, and still be noise.
constexpr double long_noise = 0.5;
constexpr double short_noise = 2;
/// The pairs that may be looked at in search of reruns that separate suspects.
constexpr std::int64_t test_allowance = 2'000'000;

/// The pairs that have a part in their path.
struct PartTally {
  std::int64_t pairs = 0;
  std::int64_t clear = 0;
  std::int64_t slow = 0;

  /// A slow part slows all that passes it, so a few quick pairs clear it.
  [[nodiscard]] bool may_be_slow() const { return 2 * slow >= pairs && 1000 * clear < pairs; }
};

bool is_on(const SlowRoutes& routes, int from, int to) {
  return std::ranges::binary_search(routes.from, from) && std::ranges::binary_search(routes.to, to);
}

class Inquest {
 public:
  Inquest(FabricParts& parts, Acceptance& acceptance)
      : parts_(parts), acceptance_(acceptance), is_accused_(parts.count()) {}

  void accuse(int part) { is_accused_[static_cast<std::size_t>(part)] = true; }

  /// Explains what the suspects so far do not.
  void explain(const GradedPairs& graded) {
    const std::size_t known = acceptance_.suspects.size();
    const std::vector<bool> accused_before = is_accused_;
    const std::size_t patterns_before = patterns_.size();
    std::vector<PairFigure> slow = name_suspects(graded);
    const auto has_new = [&](Accused kind) {
      return std::any_of(acceptance_.suspects.begin() + static_cast<std::ptrdiff_t>(known),
                         acceptance_.suspects.end(),
                         [&](const Suspicion& one) { return one.kind == kind; });
    };
    // Slow routes that no cable explains belie Weft's routes, and so the cables that those accuse.
    if (has_new(Accused::cable) && has_new(Accused::routes)) {
      trusts_routes_ = false;
      acceptance_.suspects.resize(known);
      is_accused_ = accused_before;
      patterns_.resize(patterns_before);
      std::erase_if(rivalries_, [&](const Rivalry& one) { return one.suspect >= known; });
      slow = name_suspects(graded);
    }
    leave(slow, graded);
    for (std::size_t i = known; i < acceptance_.suspects.size(); ++i) {
      Suspicion& suspicion = acceptance_.suspects[i];
      suspicion.gauge = graded.gauge;
      const Excuse excuse = graded.excuse_of(suspicion.example);
      suspicion.comes_and_goes = excuse == Excuse::quick_at_times || excuse == Excuse::quick_since;
    }
  }

  /// For each suspect that has rivals, moves one end of a slow pair until it passes no other
  /// suspect.
  void find_tests() {
    const int nodes = static_cast<int>(acceptance_.names.size());
    std::int64_t tried = 0;
    std::vector<int> path;
    for (const Rivalry& rivalry : rivalries_) {
      Suspicion& suspicion = acceptance_.suspects[rivalry.suspect];
      const auto is_own = [&](int part) { return std::ranges::count(rivalry.parts, part) > 0; };
      const auto is_other = [&](int part) {
        return is_accused_[static_cast<std::size_t>(part)] && !is_own(part);
      };
      const auto [from, to, value] = suspicion.example;
      for (int step = 1; step < nodes && !suspicion.test && tried < test_allowance; ++step) {
        for (const PairFigure pair : {PairFigure{from, from - step},
                                      {from, from + step},
                                      {to - step, to},
                                      {to + step, to}}) {
          if (suspicion.test || std::min(pair.from, pair.to) < 0 ||
              std::max(pair.from, pair.to) >= nodes)
            continue;
          ++tried;
          parts_.of_pair(pair, *rivalry.graded, path);
          if (std::ranges::any_of(path, is_own) && std::ranges::none_of(path, is_other))
            suspicion.test = pair;
        }
      }
    }
  }

 private:
  struct Rivalry {
    std::size_t suspect = 0;
    std::vector<int> parts;  // its own
    const GradedPairs* graded = nullptr;
  };

  /// Returns the slow pairs that are left.
  std::vector<PairFigure> name_suspects(const GradedPairs& graded) {
    std::vector<PairFigure> slow = explain_by_parts(graded);
    if (!graded.is_matrix) return slow;
    for (Suspicion& suspicion :
         suspects_by_pattern(slow, static_cast<int>(acceptance_.names.size()))) {
      for (SlowRoutes& routes : suspicion.routes)
        routes.from_switch = parts_.switch_of(routes.from);
      for (const int node : suspicion.nodes) {
        accuse(node);
        suspicion.name = acceptance_.names[static_cast<std::size_t>(node)];
      }
      patterns_.insert(patterns_.end(), suspicion.routes.begin(), suspicion.routes.end());
      acceptance_.suspects.push_back(std::move(suspicion));
    }
    return slow;
  }

  [[nodiscard]] const PartTally& tally_of(int part) const {
    return tallies_[static_cast<std::size_t>(part)];
  }

  [[nodiscard]] bool is_explained(const PairFigure& figure, const std::vector<int>& path) const {
    return std::ranges::any_of(
               path, [&](int part) { return is_accused_[static_cast<std::size_t>(part)]; }) ||
           left_.contains(pair_key(figure.from, figure.to)) ||
           std::ranges::any_of(patterns_, [&](const SlowRoutes& routes) {
             return is_on(routes, figure.from, figure.to) || is_on(routes, figure.to, figure.from);
           });
  }

  /// Takes the part that explains most, again and again. Returns the slow pairs that are left.
  std::vector<PairFigure> explain_by_parts(const GradedPairs& graded) {
    tallies_.assign(parts_.count(), {});
    std::vector<PairFigure> slow;
    std::vector<int> path;
    auto next_grade = graded.grades.begin();
    for (const PairFigure& figure : graded.figures) {
      const Grade grade = *next_grade++;
      if (grade == Grade::repeat) continue;
      parts_.of_pair(figure, graded, path);
      for (const int part : path) {
        PartTally& tally = tallies_[static_cast<std::size_t>(part)];
        ++tally.pairs;
        tally.clear += static_cast<int>(grade == Grade::clear);
        tally.slow += static_cast<int>(grade == Grade::slow);
      }
      if (grade == Grade::slow && !is_explained(figure, path)) slow.push_back(figure);
    }

    std::map<int, std::vector<std::uint32_t>> open;  // by part, the pairs of `slow` to explain
    for (std::uint32_t i = 0; i < slow.size(); ++i) {
      parts_.of_pair(slow[i], graded, path);
      for (const int part : path) {
        if (tally_of(part).may_be_slow() && (trusts_routes_ || !parts_.is_cable(part)))
          open[part].push_back(i);
      }
    }
    std::priority_queue<std::pair<std::int64_t, int>> queue;  // the lowest part first among equals
    for (const auto& [part, pairs] : open) queue.emplace(std::ssize(pairs), -part);
    std::vector<bool> is_done(slow.size());
    const auto still_open = [&](int part) -> const std::vector<std::uint32_t>& {
      std::erase_if(open[part], [&](std::uint32_t i) { return is_done[i]; });
      return open[part];
    };
    const auto is_enough = [&](int part) {
      const std::vector<std::uint32_t>& own = still_open(part);
      // One pair accuses nothing if its rerun or its other sizes speak for it.
      const auto is_evidence = [&](std::uint32_t i) {
        const PairFigure& first = slow[own.front()];
        return graded.excuse_of(slow[i]) < Excuse::quick_since ||
               std::minmax(slow[i].from, slow[i].to) != std::minmax(first.from, first.to);
      };
      return std::ssize(own) >= (parts_.is_assumed(part) ? least_coincidence : 1) &&
             std::ranges::any_of(own, is_evidence);
    };
    while (!queue.empty()) {
      const auto [count, negated] = queue.top();
      queue.pop();
      if (!is_enough(-negated)) continue;
      const std::vector<std::uint32_t> own = still_open(-negated);
      if (std::ssize(own) < count) {
        queue.emplace(std::ssize(own), negated);
        continue;
      }
      parts_.of_pair(slow[own.front()], graded, path);
      std::erase_if(path, [&](int part) { return !is_enough(part) || still_open(part) != own; });
      std::vector<PairFigure> figures;
      for (const std::uint32_t i : own) {
        is_done[i] = true;
        figures.push_back(slow[i]);
      }
      name_alike(path, graded, figures);
    }
    std::size_t i = 0;
    std::vector<PairFigure> left;
    for (const PairFigure& figure : slow) {
      if (!is_done[i++]) left.push_back(figure);
    }
    return left;
  }

  /// `alike` are in just these slow pairs, so that none can be told from the others.
  void name_alike(std::vector<int> alike, const GradedPairs& graded,
                  const std::vector<PairFigure>& slow) {
    std::ranges::sort(alike);
    // A node whose other pairs all lag too explains more than a part on its routes does.
    if (const PartTally& first = tally_of(alike.front());
        graded.is_matrix && alike.front() < std::ssize(acceptance_.names) && first.clear == 0 &&
        first.pairs >= first.slow + 3)
      alike.resize(1);
    std::vector<Suspicion> named;
    std::map<std::string, std::vector<int>> parts_named;
    for (const int part : alike) {
      Suspicion suspicion = parts_.suspicion_of(part);
      // A node and its sending side are one suspect, as are a cable and one way along it.
      std::vector<int>& own = parts_named[suspicion.name];
      const bool is_new = own.empty();
      own.push_back(part);
      own.insert(own.end(), suspicion.nodes.begin(), suspicion.nodes.end());
      for (const int one : own) accuse(one);
      if (!is_new) continue;
      suspicion.pairs = tally_of(part).pairs;
      cite(suspicion, slow);
      named.push_back(std::move(suspicion));
    }
    for (Suspicion suspicion : named) {
      for (const Suspicion& other : named) {
        if (other.name != suspicion.name) suspicion.rivals.push_back(other.name);
      }
      if (named.size() > 1)
        rivalries_.push_back({acceptance_.suspects.size(), parts_named[suspicion.name], &graded});
      acceptance_.suspects.push_back(std::move(suspicion));
    }
  }

  /// Among few pairs, one whose nodes are both cleared points to its route. A matrix has other
  /// pairs on every route.
  void leave(const std::vector<PairFigure>& slow, const GradedPairs& graded) {
    const GaugeSummary& gauge = acceptance_.gauges[graded.gauge];
    std::vector<PairFigure> strays;
    for (const PairFigure& figure : slow) {
      const std::int64_t key = pair_key(figure.from, figure.to);
      const Excuse excuse = graded.excuse_of(figure);
      if (excuse == Excuse::quick_since) {
        if (set_aside_.insert(key).second) {
          acceptance_.set_aside.push_back({figure.from, figure.to,
                                           fmt::format("its {} gave {:g} {}", gauge.gauge.benchmark,
                                                       figure.value, gauge.unit)});
        }
      } else if (graded.is_matrix || excuse == Excuse::other_sizes) {
        strays.push_back(figure);
      } else if (left_.insert(key).second) {
        cite(acceptance_.suspects.emplace_back(
                 Suspicion{.kind = Accused::routes, .routes = {{{figure.from}, {figure.to}}}}),
             {figure});
      }
    }
    acceptance_.strays_are_noise = acceptance_.strays_are_noise && are_noise(strays, graded);
    for (const PairFigure& figure : strays) {
      if (++acceptance_.stray_count <= std::int64_t{Acceptance::most_listed})
        acceptance_.strays.push_back({graded.gauge, figure});
    }
  }

  /// Noise is mild and rare, strikes a pair once, and does not gather on one part.
  bool are_noise(const std::vector<PairFigure>& strays, const GradedPairs& graded) {
    const GaugeSummary& gauge = acceptance_.gauges[graded.gauge];
    const bool is_long = gauge.gauge.size >= wire_bound_size;
    const std::size_t one_in = !graded.is_matrix ? 20 : is_long ? 2000 : 200;
    if (strays.size() > std::max<std::size_t>(1, graded.grades.size() / one_in)) return false;
    const double share =
        static_cast<double>(strays.size()) / static_cast<double>(graded.grades.size());
    std::set<std::pair<int, int>> pairs;
    std::map<int, int> counts;
    std::vector<int> path;
    for (const PairFigure& figure : strays) {
      if (relative_error(figure.value, gauge.best) > (is_long ? long_noise : short_noise) ||
          !pairs.insert(std::minmax(figure.from, figure.to)).second) {
        return false;
      }
      parts_.of_pair(figure, graded, path);
      for (const int part : path) {
        if (++counts[part] > 2.5 + 6 * share * static_cast<double>(tally_of(part).pairs))
          return false;
      }
    }
    return true;
  }

  FabricParts& parts_;
  Acceptance& acceptance_;
  std::vector<bool> is_accused_;
  std::vector<SlowRoutes> patterns_;
  std::vector<PartTally> tallies_;  // in the gauge at hand
  std::vector<Rivalry> rivalries_;
  std::set<std::int64_t> left_;
  std::set<std::int64_t> set_aside_;
  bool trusts_routes_ = true;
};

/// Joins the suspects that are neighbours in the order of names, and slow alike with everyone.
void join_like_nodes(std::vector<Suspicion>& suspects, std::size_t fewest) {
  const auto is_lone_node = [](const Suspicion& one) {
    return one.kind == Accused::node && one.rivals.empty();
  };
  const auto others = std::stable_partition(suspects.begin(), suspects.end(), is_lone_node);
  std::vector<Suspicion> nodes(suspects.begin(), others);
  std::vector<Suspicion> joined(others, suspects.end());
  std::ranges::sort(nodes, {}, &Suspicion::nodes);
  for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
    Suspicion group{
        .kind = Accused::like_nodes, .gauge = nodes[first].gauge, .example = nodes[first].example};
    for (; end < nodes.size() &&
           nodes[end].nodes[0] == nodes[first].nodes[0] + std::ssize(group.nodes) &&
           nodes[end].gauge == group.gauge &&
           relative_error(nodes[end].example.value, group.example.value) < 0.15;
         ++end) {
      group.nodes.push_back(nodes[end].nodes[0]);
      group.slow += nodes[end].slow;
    }
    if (group.nodes.size() >= fewest) {
      joined.push_back(std::move(group));
    } else {
      for (std::size_t i = first; i < end; ++i) joined.push_back(nodes[i]);
    }
  }
  suspects = std::move(joined);
}

/// Joins the cables of one switch that are slow alike, and likewise the uplinks of many switches.
void join_like_links(std::vector<Suspicion>& suspects) {
  std::map<std::string, std::vector<std::size_t>> groups;  // by switch; "" for uplinks
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (suspects[i].kind == Accused::uplinks) groups[""].push_back(i);
    for (const std::string& name : suspects[i].switches) groups[name].push_back(i);
  }
  for (const auto& [name, members] : groups) {
    const Suspicion& first = suspects[members.front()];
    Suspicion group{
        .kind = Accused::like_links, .name = name, .gauge = first.gauge, .example = first.example};
    std::vector<std::string> names;
    for (const std::size_t i : members) names.push_back(suspects[i].name);
    const auto is_member = [&](const std::string& one) {
      return std::ranges::count(names, one) > 0;
    };
    const auto is_alike = [&](std::size_t i) {
      const Suspicion& one = suspects[i];
      return one.slow > 0 && one.gauge == group.gauge &&
             relative_error(one.example.value, group.example.value) < 0.15 &&
             std::ranges::all_of(one.rivals, is_member);
    };
    if (members.size() < fewest_alike || !std::ranges::all_of(members, is_alike)) continue;
    group.detail = join(views_of(names), ", ");
    // Rivals explain the same pairs.
    double slow = 0;
    for (const std::size_t i : members) {
      slow += static_cast<double>(std::exchange(suspects[i].slow, -1)) /
              static_cast<double>(suspects[i].rivals.size() + 1);
    }
    group.slow = std::llround(slow);
    suspects.push_back(std::move(group));
  }
  std::erase_if(suspects, [](const Suspicion& one) { return one.slow < 0; });
}

}  // namespace

void Acceptance::add_missing(MissingPair pair) {
  heat.mark(pair.from, pair.to, HeatMap::missing);
  ++missing_count;
  if (missing.size() < most_listed) missing.push_back(std::move(pair));
}

bool Acceptance::passed() const {
  return suspects.empty() && strays_are_noise && missing.empty() && fabric_faults.empty() &&
         std::ranges::none_of(gauges, &GaugeSummary::is_short) &&
         std::ranges::none_of(gpu_jobs, &GpuJob::is_slow);
}

bool Acceptance::is_complete() const {
  return !names.empty() && missing.empty() &&
         unmeasured_count + short_only_count + uncrossed_cables + uncrossed_switches == 0;
}

Acceptance judge_delivery(Delivery delivery, const Platform& platform) {
  if (delivery.names().empty() && delivery.cables.empty() && delivery.gpu_facts.empty()) {
    throw InputError(
        {delivery.fabric_file},
        "there is nothing to judge: this lists neither measured pairs nor the rates of cables");
  }
  const std::size_t measured = delivery.names().size();
  for (const std::string& name : skipped_hosts(delivery.names(), platform.nodes()))
    (void)delivery.node(name, {});
  if (delivery.names().size() != measured) delivery.sort_nodes();
  Acceptance acceptance{.names = delivery.names(),
                        .heat = HeatMap(static_cast<int>(delivery.names().size())),
                        .notices = delivery.notices};
  FabricParts parts(delivery, platform, acceptance);
  Inquest inquest(parts, acceptance);
  for (const FabricCable& cable : add_listed_faults(delivery, platform, acceptance)) {
    for (const int part : parts.parts_at(cable)) inquest.accuse(part);
  }
  take_failures(delivery, acceptance);
  const std::vector<GradedPairs> graded = grade_pairs(delivery, platform, acceptance);
  list_missing(delivery, acceptance);
  parts.count_uncrossed(graded, acceptance);
  // Where a fault is faint it slows only some of its pairs, so the plainest gauge comes first.
  std::multimap<double, const GradedPairs*, std::greater<>> by_strength;
  for (const GradedPairs& one : graded) {
    if (one.strength > 0) by_strength.emplace(one.strength, &one);
  }
  for (const auto& [strength, one] : by_strength) inquest.explain(*one);
  inquest.find_tests();
  // Where each node's switch is known, one that explained them would have been named.
  if (!parts.knows_places())
    join_like_nodes(acceptance.suspects, std::max(fewest_alike, parts.nodes_a_leaf() / 2 + 1));
  join_like_links(acceptance.suspects);
  judge_gpu_jobs(delivery, platform, acceptance);
  return acceptance;
}

}  // namespace weft
