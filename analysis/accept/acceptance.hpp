#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/ranges/range.hpp"
#include "validation/pairs/delivery.hpp"

namespace weft {

/// How the pairs did in one gauge. Figures are in `unit`.
struct GaugeSummary {
  Gauge gauge;
  std::string unit;
  std::int64_t pairs = 0;
  std::int64_t slow = 0;
  double best = 0;   // of the best tenth of the pairs
  double limit = 0;  // past which a pair is slow beside the others
  double worst = 0;
  double expected = 0;
  /// Past which the best are slow beside the platform; none where that is too unsure.
  std::optional<double> platform_limit;
  /// Whether they are, here and at the like sizes.
  bool is_short = false;
};

/// Nodes whose traffic to some others is slow.
struct SlowRoutes {
  std::vector<int> from;
  std::vector<int> to;
  /// The switch whose nodes `from` are, if that is known.
  std::string from_switch;
};

/// A part that would explain slow pairs.
struct Suspicion {
  enum class Kind : std::uint8_t {
    node,
    sending_node,
    receiving_node,
    dead_node,      // whose every run failed
    listed_node,    // that the fabric's own tools show to lack a cable
    gpu_node,       // slow in a run of NCCL on it alone
    unsteady_node,  // slow with some partners only, in no pattern
    like_nodes,     // whatever several share, such as a switch
    like_links,     // likewise
    cable,
    uplinks,  // all of one switch's
    network_switch,
    routes,          // an unknown cable that they share
    listed_cable,    // that the fabric's own tools show below its rate
    listed_uplinks,  // of which they show too few
  };

  Kind kind = Kind::node;
  /// "" for `routes` and `like_nodes`.
  std::string name;
  std::vector<int> nodes;  // for `like_nodes`
  std::vector<SlowRoutes> routes;
  std::vector<std::string> switches;  // at a cable's ends
  /// For a node, its cable; for a listed part, what shows it; for `like_links`, their names. It
  /// may be "".
  std::string detail;
  /// The parts that are in just the same slow pairs.
  std::vector<std::string> rivals;
  /// A pair that passes it, and no other suspect.
  std::optional<PairFigure> test;
  /// Whether its slow pairs were quick in other runs.
  bool comes_and_goes = false;

  // The pairs that it explains, in the gauge that shows it best.
  std::size_t gauge = 0;
  std::int64_t slow = 0;
  std::int64_t pairs = 0;  // that have it in their path
  PairFigure example;      // the median of the slow ones
};

/// A run of NCCL that is no pair, at the middle one of its longest sizes. Times are in us.
struct GpuJob {
  std::string where;
  std::string benchmark;
  std::string host;  // if it has only one
  JobShape shape;
  Bytes size;
  double value = 0;
  double expected = 0;
  double limit = 0;

  [[nodiscard]] bool is_slow() const { return value > limit; }
};

struct SlowPair {
  std::size_t gauge = 0;
  PairFigure figure;
};

/// The pairs as a square of at most 128 by 128 cells, senders down and receivers across.
struct HeatMap {
  static constexpr float not_run = 0;
  static constexpr float fine = 1;
  static constexpr float missing = -1;

  int side = 0;
  int nodes_a_cell = 1;
  /// By rows: one of those, or else the time of the cell's slowest pair over that of the best.
  std::vector<float> cells;

  explicit HeatMap(int nodes = 0) : nodes_a_cell(std::max(1, (nodes + 127) / 128)) {
    side = (nodes + nodes_a_cell - 1) / nodes_a_cell;
    cells.resize(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
  }

  /// A slow pair hides a missing one, and that a fine one.
  void mark(int from, int to, float value) {
    const int index = from / nodes_a_cell * side + to / nodes_a_cell;
    float& cell = cells[static_cast<std::size_t>(index)];
    if (value == missing ? cell <= fine : value > std::abs(cell)) cell = value;
  }
};

/// What `weft accept` finds. Nodes are numbered as in `names`.
struct Acceptance {
  /// Longer lists are cut, and counted.
  static constexpr std::size_t most_listed = 10000;

  std::vector<std::string> names;
  std::vector<GaugeSummary> gauges;
  std::vector<GpuJob> gpu_jobs;
  std::vector<Suspicion> suspects;
  /// Slow pairs that no part explains.
  std::vector<SlowPair> strays;
  std::int64_t stray_count = 0;
  /// Whether they are so few and so lone that they are taken for noise.
  bool strays_are_noise = true;
  /// Lone slow or failed runs that a later one did not repeat. None counts against the delivery.
  std::vector<MissingPair> set_aside;
  /// One whose ends are the same stands for a node that is in no pair.
  std::vector<MissingPair> missing;
  std::int64_t missing_count = 0;
  /// Sentences on what the fabric's description shows that is no single part, and on
  /// results that were wrong.
  std::vector<std::string> fabric_faults;
  std::size_t cables_listed = 0;
  /// The platform's nodes that are in no pair; by name, if that can be told.
  int unmeasured_count = 0;
  std::vector<std::string> unmeasured;
  /// Measured nodes that had no long message.
  int short_only_count = 0;
  /// Cables between switches that no pair crosses; or, where routes are not fixed, switches.
  int uncrossed_cables = 0;
  int uncrossed_switches = 0;
  /// Whether the nodes were taken to be the platform's in the order of their names.
  bool order_is_assumed = false;
  HeatMap heat;
  std::vector<std::string> notices;

  void add_missing(MissingPair pair);
  /// Of what was measured.
  [[nodiscard]] bool passed() const;
  /// Whether that is the whole cluster.
  [[nodiscard]] bool is_complete() const;
};

/// Holds each pair against the others and against `platform`, and names the fewest parts that
/// explain what is slow.
Acceptance judge_delivery(Delivery delivery, const Platform& platform);

}  // namespace weft
