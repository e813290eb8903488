#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "scenarios/traces/lines.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {

/// Moves past comments to the next statement of a GOAL file, which may be on the same line.
bool next_statement(Lines& lines);

/// The part of one rank's dependency graph that is in memory. Operations are numbered as written.
class GoalGraph {
 public:
  enum class Kind : std::uint8_t { calc, send, recv };

  struct Edge {
    int to = 0;
    bool on_start = false;  // irequires
  };

  struct Node {
    Kind kind = Kind::calc;
    bool depends = false;  // on anything
    bool complete = false;
    std::uint8_t cpu = 0;
    int line = 0;
    int peer = 0;
    int tag = 0;
    int unmet = 0;  // dependencies
    Bytes size;
    Time duration;
    const std::string* label = nullptr;
    std::vector<Edge> dependents;
  };

  /// `lines` starts after the block's opening brace.
  GoalGraph(Lines& lines, int ranks, CoreSpeed speed)
      : lines_(lines), ranks_(ranks), speed_(speed) {}

  /// Reads one statement. False after the closing brace, and at a label that is not in memory.
  bool read_statement();
  /// The label at which reading stopped, if any.
  [[nodiscard]] const std::string& missing_label() const { return missing_label_; }

  void drop_first();

  [[nodiscard]] int first() const { return first_; }
  [[nodiscard]] int end() const { return first_ + static_cast<int>(nodes_.size()); }
  Node& operator[](int index) { return nodes_[static_cast<std::size_t>(index - first_)]; }
  [[nodiscard]] int index_at(int line) const;

  /// The furthest back that any dependency has looked, in operations.
  [[nodiscard]] int reach() const { return reach_; }
  /// Whether calcs are on more than one cpu.
  [[nodiscard]] bool parallel() const { return parallel_; }

 private:
  void read_operation(const std::string& label);
  void read_message(Node& node, std::string_view preposition);
  bool read_dependency();

  Lines& lines_;
  int ranks_;
  CoreSpeed speed_;
  std::deque<Node> nodes_;
  std::unordered_map<std::string, int> labels_;
  int first_ = 0;
  int reach_ = 0;
  int calc_cpu_ = -1;
  bool parallel_ = false;
  bool closed_ = false;
  std::string missing_label_;
};

}  // namespace weft
