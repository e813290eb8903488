#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "platforms/import/cables.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

/// A figure of one pair of nodes. A matrix has tens of millions.
struct PairFigure {
  // In place of a value.
  static constexpr float failed = 0;
  static constexpr float blank = -1;

  int from = 0;
  int to = 0;
  float value = 0;
};

/// One benchmark at one size, in which pairs can be held against each other.
struct Gauge {
  static constexpr int all_rails = -1;

  std::string benchmark;
  Labels parameters;
  int rail = all_rails;
  Bytes size;
  /// The rail's name, where the logs' names give it.
  std::string adapter;
  int gpus = 0;  // of each node, under NCCL

  friend auto operator<=>(const Gauge&, const Gauge&) = default;
};

/// A pair that should have figures, and lacks some.
struct MissingPair {
  int from = 0;
  int to = 0;
  std::string reason;
  /// As opposed to never having been run properly.
  bool has_failed = false;
  /// Whether a later run gave the figures.
  bool is_rerun = false;
};

/// Below this, NCCL's times scatter too widely on sound nodes to judge them by.
inline constexpr Bytes least_nccl_size = 32_MiB;

/// What was measured and surveyed of a cluster, node by node.
class Delivery {
 public:
  static constexpr int most_nodes = 1 << 17;

  /// In "us" or "MB/s", as the benchmark has it, and in the order read.
  std::map<Gauge, std::deque<PairFigure>> figures;
  /// The gauges that came from matrices of all pairs.
  std::vector<Gauge> matrices;
  std::vector<MissingPair> missing;
  /// Runs of NCCL on one node or on more than two, with their long sizes only.
  std::vector<MeasuredTable> gpu_jobs;
  /// What each log of NCCL says of its run, on however many nodes.
  std::vector<std::pair<Location, Labels>> gpu_facts;
  /// The platform's number for a node, where a log gives it.
  std::map<int, int> places;
  /// Those that the logs' names give, each standing for a rail.
  std::vector<std::string> adapters;
  std::vector<FabricCable> cables;
  /// The fabric's description, if one was given.
  std::string fabric;
  std::string fabric_file;
  /// What it says of ports that have a cable and are not active.
  std::vector<std::string> idle_ports;
  std::vector<std::string> notices;

  /// The number of the node of that name, which is new if the name is.
  int node(std::string_view name, const Location& where);
  [[nodiscard]] bool has_node(const std::string& name) const { return numbers_.contains(name); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool is_matrix(const Gauge& gauge) const;
  /// Renumbers the nodes as people sort their names: n2 before n10.
  void sort_nodes();

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> numbers_;
};

}  // namespace weft
