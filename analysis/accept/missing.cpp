#include "analysis/accept/missing.hpp"

#include <fmt/core.h>

#include <set>
#include <unordered_set>

namespace weft {
namespace {

std::size_t at(int node) {
  return static_cast<std::size_t>(node);
}

/// Tells the nodes that have several partners from those that have one or none.
class Partners {
 public:
  explicit Partners(std::size_t nodes) : first_(nodes, -1), has_several_(nodes) {}

  void add(int node, int partner) {
    if (first_[at(node)] < 0) first_[at(node)] = partner;
    if (first_[at(node)] != partner) has_several_[at(node)] = true;
  }
  void join(int one, int other) {
    add(one, other);
    add(other, one);
  }
  /// -1 for none.
  [[nodiscard]] int first(int node) const { return first_[at(node)]; }
  [[nodiscard]] bool has_any(int node) const { return first(node) >= 0; }
  [[nodiscard]] bool has_several(int node) const { return has_several_[at(node)]; }

 private:
  std::vector<int> first_;
  std::vector<bool> has_several_;
};

Partners measured_partners(const Delivery& delivery) {
  Partners partners(delivery.names().size());
  for (const auto& [gauge, figures] : delivery.figures) {
    for (const PairFigure& figure : figures) {
      if (figure.value > 0) partners.join(figure.from, figure.to);
    }
  }
  return partners;
}

void name_dead_nodes(const Delivery& delivery, Acceptance& acceptance) {
  const Partners measured = measured_partners(delivery);
  Partners failed_with(delivery.names().size());  // only those that work with others
  const auto add = [&](const auto& pair) {
    if (measured.has_any(pair.to)) failed_with.add(pair.from, pair.to);
    if (measured.has_any(pair.from)) failed_with.add(pair.to, pair.from);
  };
  for (const MissingPair& pair : delivery.missing) {
    if (pair.has_failed) add(pair);
  }
  for (const auto& [gauge, figures] : delivery.figures) {
    for (const PairFigure& figure : figures) {
      if (figure.value == PairFigure::failed) add(figure);
    }
  }
  for (int node = 0; node < std::ssize(delivery.names()); ++node) {
    if (!measured.has_any(node) && failed_with.has_several(node))
      acceptance.suspects.push_back(
          {Suspicion::Kind::dead_node, delivery.names()[at(node)], {node}});
  }
}

class MissingList {
 public:
  MissingList(const Delivery& delivery, Acceptance& acceptance)
      : delivery_(delivery), acceptance_(acceptance), is_listed_(delivery.names().size()) {}

  void fill() && {
    add_runs();
    for (const auto& [gauge, figures] : delivery_.figures) {
      if (delivery_.is_matrix(gauge)) find_holes(figures);
    }
    find_absent_nodes();
    find_pairs_without_rate();
  }

 private:
  void add_missing(MissingPair pair) {
    if (!listed_.insert(pair_key(pair.from, pair.to)).second) return;
    is_listed_[at(pair.from)] = is_listed_[at(pair.to)] = true;
    acceptance_.add_missing(std::move(pair));
  }

  void add_runs() {
    Partners failed_with(is_listed_.size());
    for (const MissingPair& pair : delivery_.missing) {
      if (pair.has_failed && pair.is_rerun) failed_with.join(pair.from, pair.to);
    }
    for (MissingPair pair : delivery_.missing) {
      if (!pair.is_rerun) {
        add_missing(std::move(pair));
      } else if (pair.has_failed &&
                 (failed_with.has_several(pair.from) || failed_with.has_several(pair.to))) {
        pair.reason += "; a rerun worked, but one of its nodes failed with others too";
        add_missing(std::move(pair));
      } else if (pair.has_failed) {
        acceptance_.set_aside.push_back(std::move(pair));
      }
    }
  }

  /// A matrix that has most pairs one way only is whole with those.
  void find_holes(const std::deque<PairFigure>& figures) {
    const std::size_t nodes = acceptance_.names.size();
    if (nodes > (1 << 15)) throw InputError("a matrix may have at most 32,768 nodes");
    std::vector<bool> has(nodes * nodes);
    std::vector<bool> is_in(
        nodes, delivery_.figures.size() ==
                   std::set(delivery_.matrices.begin(), delivery_.matrices.end()).size());
    std::size_t both_ways = 0;
    for (const PairFigure& figure : figures) {
      const auto from = static_cast<std::size_t>(figure.from);
      const auto to = static_cast<std::size_t>(figure.to);
      is_in[from] = is_in[to] = has[from * nodes + to] = true;
      both_ways += static_cast<std::size_t>(has[to * nodes + from]);
    }
    const bool is_triangle = 10 * both_ways < figures.size();
    std::int64_t holes = 0;
    for (std::size_t from = 0; from < nodes; ++from) {
      for (std::size_t to = is_triangle ? from : 0; to < nodes; ++to) {
        if (from == to || !is_in[from] || !is_in[to] || has[from * nodes + to] ||
            (is_triangle && has[to * nodes + from])) {
          continue;
        }
        const MissingPair pair{static_cast<int>(from), static_cast<int>(to)};
        acceptance_.heat.mark(pair.from, pair.to, HeatMap::missing);
        if (++holes <= std::int64_t{Acceptance::most_listed})
          add_missing({pair.from, pair.to, "the matrix has no figure"});
      }
    }
    acceptance_.missing_count = std::max(acceptance_.missing_count, holes);
  }

  /// Those that are in no pair, or lack a benchmark that half the nodes have.
  void find_absent_nodes() {
    const std::size_t nodes = is_listed_.size();
    std::map<std::tuple<std::string, Labels, int>, std::vector<bool>> runs;
    std::vector<bool> has_long(nodes);
    for (const auto& [gauge, figures] : delivery_.figures) {
      std::vector<bool>& has = runs[{gauge.benchmark, gauge.parameters, gauge.rail}];
      has.resize(nodes);
      for (const PairFigure& figure : figures) {
        has[at(figure.from)] = has[at(figure.to)] = true;
        if (gauge.size >= wire_bound_size)
          has_long[at(figure.from)] = has_long[at(figure.to)] = true;
      }
    }
    acceptance_.short_only_count = static_cast<int>(std::ranges::count(has_long, false));
    const Partners partners = measured_partners(delivery_);
    for (int node = 0; node < std::ssize(is_listed_); ++node) {
      if (!partners.has_any(node) && !is_listed_[at(node)])
        add_missing({node, node, "it is in no pair"});
    }
    for (const auto& [run, has] : runs) {
      if (2 * std::ranges::count(has, true) < std::ssize(has)) continue;
      for (int node = 0; node < std::ssize(has); ++node) {
        if (has[at(node)] || is_listed_[at(node)]) continue;
        add_missing({node, partners.first(node),
                     fmt::format("{} lacks the {} that others have", acceptance_.names[at(node)],
                                 std::get<0>(run))});
      }
    }
  }

  /// A latency says little of a route. A rerun of the bandwidth alone, though, is whole.
  void find_pairs_without_rate() {
    if (!delivery_.matrices.empty()) return;
    std::map<std::pair<int, int>, bool> has_rate;
    for (const GaugeSummary& summary : acceptance_.gauges) {
      for (const PairFigure& figure : delivery_.figures.at(summary.gauge))
        has_rate[std::minmax(figure.from, figure.to)] |=
            summary.unit != "us" || summary.gauge.gpus > 0;
    }
    const auto count =
        std::ranges::count_if(has_rate, [](const auto& pair) { return pair.second; });
    for (const auto& [pair, has] : has_rate) {
      if (!has && 2 * count > std::ssize(has_rate) &&
          !listed_.contains(pair_key(pair.second, pair.first)))
        add_missing({pair.first, pair.second, "it lacks the bandwidth that others have"});
    }
  }

  const Delivery& delivery_;
  Acceptance& acceptance_;
  std::unordered_set<std::int64_t> listed_;
  std::vector<bool> is_listed_;  // by node
};

}  // namespace

void take_failures(Delivery& delivery, Acceptance& acceptance) {
  name_dead_nodes(delivery, acceptance);
  for (auto& [gauge, figures] : delivery.figures) {
    const FigureIndex lacking(
        figures, [](std::size_t, const PairFigure& figure) { return figure.value <= 0; });
    if (lacking.empty()) continue;
    std::map<std::size_t, bool> is_rerun;  // by place
    // A matrix shows by its holes the pairs that have no figure at all.
    const bool shows_holes = delivery.is_matrix(gauge);
    for (std::size_t i = 0; i < figures.size(); ++i) {
      if (figures[i].value <= 0) {
        if (!shows_holes) is_rerun.emplace(i, false);
        continue;
      }
      const auto runs = lacking.of(figures[i]);
      for (const auto& [key, place] : runs)
        is_rerun[place] =
            figures[place].value == PairFigure::blank || (runs.size() == 1 && place < i);
    }
    for (const auto& [place, is_made_good] : is_rerun) {
      const auto [from, to, value] = figures[place];
      const bool has_failed = value == PairFigure::failed;
      delivery.missing.push_back({from, to,
                                  fmt::format("its {} {}", gauge.benchmark,
                                              has_failed ? "failed or gave 0" : "has no figure"),
                                  has_failed, is_made_good});
    }
    std::erase_if(figures, [](const PairFigure& figure) { return figure.value <= 0; });
  }
}

void list_missing(const Delivery& delivery, Acceptance& acceptance) {
  MissingList(delivery, acceptance).fill();
}

}  // namespace weft
