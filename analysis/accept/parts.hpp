#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/accept/grading.hpp"

namespace weft {

class Topology;

/// The parts in the path of each pair, numbered from 0: its nodes and, where the measured nodes can
/// be placed in a fabric of several switches, its cables and switches.
class FabricParts {
 public:
  /// Takes the fabric of `delivery` if it has one with these nodes, and else the platform's.
  FabricParts(const Delivery& delivery, const Platform& platform, Acceptance& acceptance);

  [[nodiscard]] std::size_t count() const { return first_of(Sort::end); }
  /// Replaces `parts` with those of `figure`'s path, each once.
  void of_pair(const PairFigure& figure, const GradedPairs& graded, std::vector<int>& parts);
  /// With its kind, name and detail.
  [[nodiscard]] Suspicion suspicion_of(int part) const;
  /// Whether it rests on an order of the nodes that was assumed.
  [[nodiscard]] bool is_assumed(int part) const;
  [[nodiscard]] bool knows_places() const { return !is_assumed_; }
  [[nodiscard]] bool is_cable(int part) const;
  /// Counts the cables between switches, or else the switches, that no pair crosses.
  void count_uncrossed(const std::vector<GradedPairs>& all, Acceptance& acceptance);
  /// Those that stand for the pairs that could cross `cable`, whatever the real routes are.
  [[nodiscard]] std::vector<int> parts_at(const FabricCable& cable) const;
  /// The measured nodes on the switch of the first; 0 if they cannot be placed.
  [[nodiscard]] std::size_t nodes_a_leaf() const;
  /// The switch whose measured nodes are just these, or "".
  [[nodiscard]] std::string switch_of(const std::vector<int>& nodes) const;

 private:
  /// A cable has the number of the lower of its two links.
  enum class Sort : std::uint8_t { node, sender, receiver, cable, link, uplinks, device, end };

  void place_nodes(const Delivery& delivery, Acceptance& acceptance);
  [[nodiscard]] std::size_t first_of(Sort sort) const {
    return firsts_.at(static_cast<std::size_t>(sort));
  }
  [[nodiscard]] int part(Sort sort, int index) const {
    return static_cast<int>(first_of(sort)) + index;
  }
  [[nodiscard]] int leaf_of(int node, int rail) const;
  const std::vector<int>& route_parts(int from, int to, int rail);

  const std::vector<std::string>& names_;
  Platform platform_;
  const Topology* topology_ = nullptr;
  /// Of each node in the topology; empty if they cannot be placed.
  std::vector<int> places_;
  int rails_ = 1;
  bool is_assumed_ = false;
  /// Whether the topology names nodes and switches as the real fabric does.
  bool has_own_names_ = false;
  std::vector<FabricCable> cables_;  // by link
  std::vector<FabricCable> surveyed_;
  std::array<std::size_t, 8> firsts_{};
  std::unordered_map<std::int64_t, std::vector<int>> routes_;
};

}  // namespace weft
