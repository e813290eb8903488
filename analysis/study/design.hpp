#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/study/study.hpp"

namespace weft {

/// A candidate, with its own topology or with one that a search has put in its place.
struct Design {
  const Candidate* candidate = nullptr;
  int oversubscription = 0;  // 0 for the candidate's own topology
  Yaml topology;

  /// "edr", or "edr 2:1".
  [[nodiscard]] std::string name() const;
  /// Refuses a size that cannot be wired.
  [[nodiscard]] Platform platform(int nodes) const;
  /// The most nodes, from 2 to `most`, that `money` buys.
  [[nodiscard]] std::optional<int> nodes_for(double money, int most) const;
};

/// The candidate as it is, and if it is a fat tree, at each other ratio that its switches allow.
std::vector<Design> designs_of(const Candidate& candidate, const std::vector<int>& ratios);

/// The nodes on a leaf of a fat tree that has several; else nothing.
std::optional<int> nodes_per_leaf(const Platform& platform);
/// Of a fat tree's first leaf: its links down for each one up. Nothing if it has none up.
std::optional<double> oversubscription_of(const Platform& platform);

enum class CableKind : std::uint8_t { of_node, between_switches };

/// A platform with one cable at a quarter of its rate, as when a link of four lanes comes up on
/// one.
struct SlowCable {
  CableKind cable = CableKind::of_node;
  Platform platform;
};

/// One for each kind of cable that the platform has.
std::vector<SlowCable> slow_cables(const Platform& platform);

}  // namespace weft
