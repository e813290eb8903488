#include "analysis/accept/acceptance.hpp"

#include <map>
#include <queue>
#include <set>

#include "analysis/accept/parts.hpp"
#include "analysis/accept/slow_routes.hpp"

namespace weft {
namespace {

using Accused = Suspicion::Kind;

/// A part is named on an assumed order of the nodes only if so many pairs bear it out.
constexpr std::int64_t least_coincidence = 6;
/// So many neighbours that are slow alike are unlikely to have a fault each.
constexpr std::size_t fewest_like_nodes = 4;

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
    std::vector<PairFigure> slow = explain_by_parts(graded);
    if (graded.is_matrix) {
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
    }
    leave(slow, graded);
    for (std::size_t i = known; i < acceptance_.suspects.size(); ++i)
      acceptance_.suspects[i].gauge = graded.gauge;
  }

 private:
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
    std::vector<PartTally> tallies(parts_.count());
    std::vector<PairFigure> slow;
    std::vector<int> path;
    auto next_grade = graded.grades.begin();
    for (const PairFigure& figure : graded.figures) {
      const Grade grade = *next_grade++;
      parts_.of_pair(figure, graded, path);
      for (const int part : path) {
        PartTally& tally = tallies[static_cast<std::size_t>(part)];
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
        if (tallies[static_cast<std::size_t>(part)].may_be_slow()) open[part].push_back(i);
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
      return std::ssize(still_open(part)) >= (parts_.is_assumed(part) ? least_coincidence : 1);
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
      name_alike(path, tallies, figures);
    }
    std::size_t i = 0;
    std::vector<PairFigure> left;
    for (const PairFigure& figure : slow) {
      if (!is_done[i++]) left.push_back(figure);
    }
    return left;
  }

  /// `alike` are in just these slow pairs, so that none can be told from the others.
  void name_alike(std::vector<int> alike, const std::vector<PartTally>& tallies,
                  const std::vector<PairFigure>& slow) {
    std::ranges::sort(alike);
    std::vector<Suspicion> named;
    for (const int part : alike) {
      accuse(part);
      Suspicion suspicion = parts_.suspicion_of(part);
      // A node and its sending side are one suspect, as are a cable and one way along it.
      if (std::ranges::count(named, suspicion.name, &Suspicion::name) > 0) continue;
      for (const int node : suspicion.nodes) accuse(node);
      suspicion.pairs = tallies[static_cast<std::size_t>(part)].pairs;
      cite(suspicion, slow);
      named.push_back(std::move(suspicion));
    }
    for (Suspicion suspicion : named) {
      for (const Suspicion& other : named) {
        if (other.name != suspicion.name) suspicion.rivals.push_back(other.name);
      }
      acceptance_.suspects.push_back(std::move(suspicion));
    }
  }

  /// Among few pairs, one whose nodes are both cleared points to its route. A matrix has other
  /// pairs on every route.
  void leave(const std::vector<PairFigure>& slow, const GradedPairs& graded) {
    for (const PairFigure& figure : slow) {
      if (!graded.is_matrix) {
        if (!left_.insert(pair_key(figure.from, figure.to)).second) continue;
        cite(acceptance_.suspects.emplace_back(
                 Suspicion{.kind = Accused::routes, .routes = {{{figure.from}, {figure.to}}}}),
             {figure});
        continue;
      }
      if (++acceptance_.stray_count > std::int64_t{Acceptance::most_listed}) continue;
      acceptance_.strays.push_back({graded.gauge, figure});
      left_.insert(pair_key(figure.from, figure.to));
      if (left_.contains(pair_key(figure.to, figure.from))) acceptance_.strays_are_noise = false;
    }
    if (graded.is_matrix && slow.size() > std::max<std::size_t>(1, graded.grades.size() / 2000))
      acceptance_.strays_are_noise = false;
  }

  FabricParts& parts_;
  Acceptance& acceptance_;
  std::vector<bool> is_accused_;
  std::vector<SlowRoutes> patterns_;
  std::set<std::int64_t> left_;
};

/// Cables that the fabric's own tools show below their rate.
void list_slow_cables(const Delivery& delivery, const Platform& platform, const FabricParts& parts,
                      Inquest& inquest, Acceptance& acceptance) {
  acceptance.cables_listed = delivery.cables.size();
  for (const CableBelowRate& slow : slow_cables(delivery.cables, platform)) {
    if (slow.basis == CableBelowRate::Basis::platform) {
      acceptance.all_cables_slow = slow.cable.name() + " " + slow.evidence;
      continue;
    }
    acceptance.suspects.push_back(
        {.kind = Accused::listed_cable, .name = slow.cable.name(), .detail = slow.evidence});
    for (const int part : parts.parts_at(slow.cable)) inquest.accuse(part);
  }
}

/// Joins the suspects that are neighbours in the order of names, and slow alike with everyone.
void join_like_nodes(std::vector<Suspicion>& suspects) {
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
    if (group.nodes.size() >= fewest_like_nodes) {
      joined.push_back(std::move(group));
    } else {
      for (std::size_t i = first; i < end; ++i) joined.push_back(nodes[i]);
    }
  }
  suspects = std::move(joined);
}

}  // namespace

void Acceptance::add_missing(MissingPair pair) {
  heat.mark(pair.from, pair.to, HeatMap::missing);
  ++missing_count;
  if (missing.size() < most_listed) missing.push_back(std::move(pair));
}

bool Acceptance::is_slow_throughout() const {
  return !all_cables_slow.empty() || std::ranges::any_of(gauges, &GaugeSummary::is_short);
}

bool Acceptance::passed() const {
  return suspects.empty() && strays_are_noise && missing.empty() && !is_slow_throughout();
}

Acceptance judge_delivery(Delivery delivery, const Platform& platform) {
  if (delivery.names().empty() && delivery.cables.empty()) {
    throw InputError(
        {delivery.fabric_file},
        "there is nothing to judge: this lists neither measured pairs nor the rates of cables");
  }
  Acceptance acceptance{.names = delivery.names(),
                        .heat = HeatMap(static_cast<int>(delivery.names().size())),
                        .notices = delivery.notices};
  FabricParts parts(delivery, platform, acceptance);
  Inquest inquest(parts, acceptance);
  list_slow_cables(delivery, platform, parts, inquest, acceptance);
  const std::vector<GradedPairs> graded = grade_pairs(delivery, platform, acceptance);
  // Where a fault is faint it slows only some of its pairs, so the plainest gauge comes first.
  std::multimap<double, const GradedPairs*, std::greater<>> by_strength;
  for (const GradedPairs& one : graded) {
    if (one.strength > 0) by_strength.emplace(one.strength, &one);
  }
  for (const auto& [strength, one] : by_strength) inquest.explain(*one);
  join_like_nodes(acceptance.suspects);
  return acceptance;
}

}  // namespace weft
