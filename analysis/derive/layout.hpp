#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace weft {

inline constexpr std::size_t most_axes = 4;
/// From a rank to its neighbour, along each axis.
using Offset = std::array<int, most_axes>;

inline Offset mirrored(Offset offset) {
  for (int& step : offset) step = -step;
  return offset;
}

/// Ranks in rows, the last axis running fastest.
struct RankGrid {
  std::vector<int> sides;
  std::array<bool, most_axes> periodic{};

  [[nodiscard]] int stride(std::size_t axis) const;
  [[nodiscard]] int coordinate(int rank, std::size_t axis) const {
    return rank / stride(axis) % sides[axis];
  }
  /// The shorter way round each axis, and forwards where both are as long.
  [[nodiscard]] Offset offset(int from, int to) const;
  /// How many ranks have another at `offset`.
  [[nodiscard]] double ranks_with(const Offset& offset) const;
};

/// How a message's receiver follows from its sender.
enum class Relation : std::uint8_t {
  neighbour,  // on the grid
  butterfly,  // rank ^ 2**k, for each k in turn
  everyone,
  to_hub,  // which is rank 0
  from_hub,
  stray,  // no pattern
  self,
};

struct Volume {
  double messages = 0;
  double bytes = 0;

  void add(const Volume& other) {
    messages += other.messages;
    bytes += other.bytes;
  }
};

/// The point-to-point messages of one recording, by sender and receiver.
struct TrafficGraph {
  int ranks = 0;
  std::map<std::pair<int, int>, Volume> edges;
};

/// The pattern in a graph.
struct RankLayout {
  RankGrid grid;
  std::vector<Offset> offsets;  // sorted
  bool has_butterfly = false;
  bool has_everyone = false;
  bool has_hub = false;

  [[nodiscard]] Relation relation(int from, int to) const;
};

/// How an application lays its ranks out, in each recording.
struct RankLayouts {
  std::vector<RankLayout> each;
  /// If every grid is the most even one: for each axis, which of its sides, longest first.
  std::optional<std::vector<int>> even_order;
  /// Whether some axis is too short to show if its ends are joined.
  bool periodicity_is_assumed = false;
};

/// `graphs` have the largest last.
RankLayouts find_layouts(const std::vector<TrafficGraph>& graphs);

}  // namespace weft
