#include "platforms/import/slurm_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "input/text.hpp"

namespace weft {
namespace {

class TreeSurveyor {
 public:
  TreeSurveyor(std::vector<SwitchLine> lines, TreeAssumptions assume)
      : lines_(std::move(lines)), assume_(std::move(assume)) {}

  FabricSurvey survey() && {
    check_blocks();
    number_switches();
    join_switches();
    join_trees();
    add_nodes();
    add_trunks();
    return std::move(survey_);
  }

 private:
  void check_blocks() {
    const auto block = std::ranges::find_if(lines_, &SwitchLine::is_block);
    if (block == lines_.end()) return;
    if (!assume_.add_root) {
      throw InputError(block->where,
                       "blocks do not say how nodes are cabled; import a tree or the output of "
                       "iblinkinfo, or pass --add-root to assume a switch for each block and one "
                       "above them");
    }
    survey_.notices.emplace_back("each block is assumed to be one switch");
  }

  void number_switches() {
    for (const SwitchLine& line : lines_) {
      if (!numbers_.emplace(line.name, numbers_.size()).second) {
        throw InputError(line.where, fmt::format("the switch {} is defined twice; join its lines",
                                                 in_quotes(line.name)));
      }
      survey_.switches.push_back(line.name);
    }
  }

  void join(std::size_t one, std::size_t other) {
    neighbours_[one].insert(other);
    neighbours_[other].insert(one);
  }

  void join_switches() {
    neighbours_.resize(lines_.size());
    for (std::size_t parent = 0; parent < lines_.size(); ++parent) {
      for (const std::string& child : lines_[parent].children) {
        const auto found = numbers_.find(child);
        if (found == numbers_.end()) {
          throw InputError(
              lines_[parent].where,
              fmt::format("no line defines the switch {}; add a SwitchName line for it",
                          in_quotes(child)));
        }
        if (found->second != parent) join(parent, found->second);
      }
    }
  }

  /// The switches that can be reached from those in `order`, nearest first. Sets their `heights`.
  std::vector<std::size_t> spread(std::vector<std::size_t> order, std::vector<int>& heights) const {
    for (const std::size_t start : order) heights[start] = 0;
    for (std::size_t done = 0; done < order.size(); ++done) {
      for (const std::size_t next : neighbours_[order[done]]) {
        if (heights[next] >= 0) continue;
        heights[next] = heights[order[done]] + 1;
        order.push_back(next);
      }
    }
    return order;
  }

  std::vector<std::size_t> from_leaves_up(std::vector<int>& heights) const {
    std::vector<std::size_t> leaves;
    for (std::size_t number = 0; number < lines_.size(); ++number) {
      if (!lines_[number].nodes.empty()) leaves.push_back(number);
    }
    heights.assign(lines_.size(), -1);
    return spread(leaves, heights);
  }

  /// Slurm lets a file hold several trees, and then runs no job across them.
  void join_trees() {
    std::vector<int> heights;
    const std::vector<std::size_t> order = from_leaves_up(heights);
    std::vector<int> reached(lines_.size(), -1);
    std::vector<std::size_t> tops;
    std::vector<std::size_t> leaves;
    for (std::size_t place = order.size(); place-- > 0;) {
      if (reached[order[place]] >= 0) continue;
      tops.push_back(order[place]);
      const std::vector<std::size_t> tree = spread({order[place]}, reached);
      leaves.push_back(
          *std::ranges::find_if(tree, [&](std::size_t at) { return heights[at] == 0; }));
    }
    if (tops.size() < 2 || are_rails()) return;
    if (!assume_.add_root) {
      const SwitchLine& one = lines_[leaves.back()];
      const SwitchLine& other = lines_[leaves[leaves.size() - 2]];
      throw InputError(
          other.where,
          fmt::format("the fabric is disconnected: it has {} trees, and {} on {} cannot reach {} "
                      "on {}; add the "
                      "switches that join them, or pass --add-root to assume one",
                      tops.size(), other.nodes.front(), other.name, one.nodes.front(), one.name));
    }
    std::string name = "assumed-root";
    while (numbers_.contains(name)) name += "_";
    survey_.switches.push_back(name);
    survey_.notices.push_back(
        fmt::format("the switch {} is added above {} trees", name, tops.size()));
    lines_.push_back({name});
    neighbours_.emplace_back();
    for (const std::size_t top : tops) join(top, lines_.size() - 1);
  }

  /// Whether every node is listed more than once, as where each rail has a tree of its own.
  [[nodiscard]] bool are_rails() const {
    std::map<std::string_view, int> listings;
    for (const SwitchLine& line : lines_) {
      for (const std::string& node : line.nodes) ++listings[node];
    }
    return std::ranges::all_of(listings, [](const auto& listing) { return listing.second > 1; });
  }

  void add_nodes() {
    std::map<std::string_view, std::size_t> places;
    for (const SwitchLine& line : lines_) {
      std::set<std::string_view> listed;
      for (const std::string& node : line.nodes) {
        if (numbers_.contains(node)) {
          throw InputError(line.where,
                           fmt::format("{} is a switch; list it under Switches", in_quotes(node)));
        }
        if (!listed.insert(node).second) continue;
        const auto [place, fresh] = places.emplace(node, survey_.nodes.size());
        if (fresh) survey_.nodes.push_back({node});
        ++survey_.nodes[place->second].cards;
        survey_.cables.push_back({.from = {.device = node, .is_node = true}, .to = {line.name}});
      }
    }
  }

  /// Each switch gets as many cables up as come to it from below, shared among its parents.
  void add_trunks() {
    std::vector<int> heights;
    std::vector<double> below(lines_.size());
    const std::size_t node_cables = survey_.cables.size();
    for (const std::size_t at : from_leaves_up(heights)) {
      below[at] += static_cast<double>(lines_[at].nodes.size()) / assume_.oversubscription;
      const auto is_parent = [&](std::size_t other) {
        return std::pair(heights[other], other) > std::pair(heights[at], at);
      };
      const auto parents = static_cast<double>(std::ranges::count_if(neighbours_[at], is_parent));
      for (const std::size_t other : neighbours_[at]) {
        if (!is_parent(other)) continue;
        const auto count = static_cast<int>(std::ceil(below[at] / parents));
        if (heights[other] > heights[at]) below[other] += below[at] / parents;
        survey_.cables.push_back(
            {.from = {lines_[at].name}, .to = {lines_[other].name}, .count = count});
      }
    }
    if (survey_.cables.size() == node_cables) return;
    survey_.notices.push_back(fmt::format(
        "Slurm does not count the cables between switches, so a {:g}:1 tree is assumed; "
        "--oversubscription sets another",
        assume_.oversubscription));
  }

  std::vector<SwitchLine> lines_;
  TreeAssumptions assume_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::set<std::size_t>> neighbours_;
  FabricSurvey survey_;
};

}  // namespace

FabricSurvey survey_tree(std::vector<SwitchLine> lines, const TreeAssumptions& assume) {
  return TreeSurveyor(std::move(lines), assume).survey();
}

}  // namespace weft
