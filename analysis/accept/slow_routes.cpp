// Switches route by destination, so a slow cable slows what the nodes behind it send to certain
// others: a block of the matrix, once its rows and columns are sorted.

#include "analysis/accept/slow_routes.hpp"

#include <algorithm>
#include <functional>

namespace weft {
namespace {

using Lists = std::vector<std::vector<int>>;

constexpr std::size_t most_patterns = 64;
/// The pairs that may be looked at in search of blocks.
constexpr std::size_t search_allowance = 300'000'000;

const std::vector<int>& list_of(const Lists& lists, int node) {
  return lists[static_cast<std::size_t>(node)];
}

class PatternSearch {
 public:
  PatternSearch(std::vector<PairFigure>& slow, int nodes) : slow_(slow), nodes_(nodes) { index(); }

  std::vector<Suspicion> all() && {
    while (found_.size() < most_patterns && find_block()) index();
    for (int node = 0; node < nodes_ && found_.size() < most_patterns; ++node) find_line(node);
    join_directions();
    return std::move(found_);
  }

 private:
  void index() {
    senders_.assign(static_cast<std::size_t>(nodes_), {});
    receivers_ = senders_;
    for (const PairFigure& figure : slow_) {
      senders_[static_cast<std::size_t>(figure.to)].push_back(figure.from);
      receivers_[static_cast<std::size_t>(figure.from)].push_back(figure.to);
    }
  }

  [[nodiscard]] std::vector<bool> marks_of(const std::vector<int>& nodes) const {
    std::vector<bool> marks(static_cast<std::size_t>(nodes_));
    for (const int node : nodes) marks[static_cast<std::size_t>(node)] = true;
    return marks;
  }

  /// The nodes whose lists have nine in ten of `wanted`.
  std::vector<int> having(const Lists& lists, const std::vector<int>& wanted) {
    const std::vector<bool> is_wanted = marks_of(wanted);
    std::vector<int> nodes;
    for (int node = 0; node < nodes_; ++node) {
      const auto count = std::ranges::count_if(list_of(lists, node), [&](int other) {
        return is_wanted[static_cast<std::size_t>(other)];
      });
      if (count > 0 && 10 * count >= 9 * std::ssize(wanted)) nodes.push_back(node);
    }
    looked_at_ += slow_.size() + lists.size();
    return nodes;
  }

  template <class Explains>
  void take(Suspicion suspicion, Explains explains) {
    const auto own = std::partition(slow_.begin(), slow_.end(), std::not_fn(explains));
    cite(suspicion, {own, slow_.end()});
    slow_.erase(own, slow_.end());
    found_.push_back(std::move(suspicion));
  }

  void take_block(SlowRoutes block) {
    std::ranges::sort(block.from);
    std::ranges::sort(block.to);
    take({.kind = Suspicion::Kind::routes, .routes = {block}},
         [from = marks_of(block.from), to = marks_of(block.to)](const PairFigure& figure) {
           return from[static_cast<std::size_t>(figure.from)] &&
                  to[static_cast<std::size_t>(figure.to)];
         });
  }

  /// The largest of at least two senders and two receivers, and six pairs.
  bool find_block() {
    SlowRoutes best;
    std::vector<bool> is_tried(static_cast<std::size_t>(nodes_));
    for (int seed = 0; seed < nodes_ && looked_at_ < search_allowance; ++seed) {
      if (list_of(senders_, seed).size() < 2 || is_tried[static_cast<std::size_t>(seed)]) continue;
      SlowRoutes block{.to = having(senders_, list_of(senders_, seed))};
      if (block.to.size() < 2) continue;
      block.from = having(receivers_, block.to);
      for (const int node : block.to) {
        if (list_of(senders_, node).size() <= list_of(senders_, seed).size())
          is_tried[static_cast<std::size_t>(node)] = true;
      }
      if (block.from.size() > 1 &&
          block.from.size() * block.to.size() > best.from.size() * best.to.size())
        best = std::move(block);
    }
    // Among many stray pairs, a small block comes about by chance.
    const std::size_t pairs = best.from.size() * best.to.size();
    if (pairs < 6 || pairs * (pairs < 16 ? 5 : 20) < slow_.size()) return false;
    take_block(std::move(best));
    return true;
  }

  /// A row or a column that is slow in good part, or both.
  void find_line(int node) {
    const auto is_much = [&](const Lists& lists, int share) {
      return std::ssize(list_of(lists, node)) >=
             std::max<std::int64_t>({3, nodes_ / share, 4 * std::ssize(slow_) / nodes_});
    };
    if (is_much(senders_, 5) && is_much(receivers_, 5)) {
      take({.kind = Suspicion::Kind::unsteady_node, .nodes = {node}},
           [&](const PairFigure& figure) { return figure.from == node || figure.to == node; });
    } else if (is_much(senders_, 4)) {
      take_block({list_of(senders_, node), {node}});
    } else if (is_much(receivers_, 4)) {
      take_block({{node}, list_of(receivers_, node)});
    } else {
      return;
    }
    index();
  }

  /// One cable explains a block, and one that leads back to some of its senders.
  void join_directions() {
    for (std::size_t i = 0; i < found_.size(); ++i) {
      for (std::size_t k = 0; k < found_.size() && found_[i].routes.size() == 1; ++k) {
        if (k == i || found_[k].routes.size() != 1 ||
            !std::ranges::includes(found_[i].routes[0].from, found_[k].routes[0].to) ||
            !std::ranges::includes(found_[k].routes[0].from, found_[i].routes[0].to)) {
          continue;
        }
        found_[i].routes.push_back(found_[k].routes[0]);
        found_[i].slow += found_[k].slow;
        found_[k].routes.clear();
      }
    }
    std::erase_if(found_,
                  [](const Suspicion& one) { return one.routes.empty() && one.nodes.empty(); });
  }

  std::vector<PairFigure>& slow_;
  int nodes_;
  Lists senders_;    // of slow pairs, by receiver
  Lists receivers_;  // by sender
  std::size_t looked_at_ = 0;
  std::vector<Suspicion> found_;
};

}  // namespace

std::vector<Suspicion> suspects_by_pattern(std::vector<PairFigure>& slow, int nodes) {
  return PatternSearch(slow, nodes).all();
}

void cite(Suspicion& suspicion, std::vector<PairFigure> slow) {
  const auto middle = slow.begin() + std::ssize(slow) / 2;
  std::ranges::nth_element(slow, middle, {}, &PairFigure::value);
  suspicion.example = *middle;
  suspicion.slow = std::ssize(slow);
}

}  // namespace weft
