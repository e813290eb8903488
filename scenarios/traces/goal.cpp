// LogGOPSim's GOAL files. A rank's block is a dependency graph, in which the order of lines means
// nothing. Generators write related lines close together all the same, so a first reading measures
// how close, and the replay then keeps only that much of the block in memory.

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>

#include "input/text.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/traces/goal_graph.hpp"

namespace weft {
namespace {

using TaskKind = GoalGraph::Kind;
using Node = GoalGraph::Node;

/// All requests share a name, and are told apart by their lines.
constexpr int request_name = 1;

struct Block {
  Extent extent;  // from the line that opens it
  int reach = 0;
  int last_root = 0;  // the last operation that depends on nothing
  bool parallel = false;
};

/// Reads "rank N {", and returns N.
int open_block(Lines& lines, int ranks) {
  if (!lines.accept("rank")) {
    lines.refuse(fmt::format("expected 'rank N {{', not {}", in_quotes(lines.rest())));
  }
  const bool brace_follows = lines.rest().find('{') < lines.rest().find_first_of(" \t");
  const auto rank = static_cast<int>(lines.integer("rank", 0, ranks - 1, '{'));
  if (brace_follows) return rank;
  if (!next_statement(lines) || !lines.rest().starts_with('{')) {
    lines.refuse("expected '{' after the rank");
  }
  lines.skip(1);
  return rank;
}

/// Reads a block with `window` operations in memory. Nothing, if that is too few.
std::optional<Block> measure_block(Lines& lines, int ranks, int window) {
  GoalGraph graph(lines, ranks, {});
  Block block;
  const auto drop_first = [&] {
    if (!graph[graph.first()].depends) block.last_root = graph.first();
    graph.drop_first();
  };
  while (graph.read_statement()) {
    if (graph.end() - graph.first() > window) drop_first();
  }
  if (!graph.missing_label().empty()) {
    if (graph.first() > 0) return std::nullopt;
    lines.refuse(fmt::format("no operation above in this block has the label {}",
                             in_quotes(graph.missing_label())));
  }
  while (graph.first() < graph.end()) drop_first();
  block.reach = graph.reach();
  block.parallel = graph.parallel();
  return block;
}

/// Starts every operation as soon as its dependencies allow, on one thread of the rank.
class GoalReader final : public RankReader {
 public:
  GoalReader(const std::string& path, const Block& block, int ranks, CoreSpeed speed)
      : lines_(path, block.extent, ranks), graph_(lines_, ranks, speed), block_(block) {
    next_statement(lines_);
    open_block(lines_, ranks);
    read_past(block.last_root + block.reach);
    for (int index = 0; index <= block.last_root && index < graph_.end(); ++index) {
      if (!graph_[index].depends) make_ready(index);
    }
  }

  void next(const CallStatus& status, Operation& operation) override {
    take_in(status);
    operation = choose(status);
    last_call_ = operation.call;
  }

 private:
  /// Earliest first.
  template <class T>
  using Queue = std::priority_queue<T, std::vector<T>, std::greater<>>;

  void read_past(int index) {
    // The lines that tie an operation to the next come before the one after that.
    while (graph_.end() <= index + 1 && graph_.read_statement()) {
    }
  }

  void make_ready(int index) {
    (graph_[index].kind == TaskKind::calc ? calcs_ : messages_).push(index);
  }

  void release(int index, bool on_start) {
    for (const GoalGraph::Edge edge : graph_[index].dependents) {
      if (edge.on_start == on_start && --graph_[edge.to].unmet == 0) make_ready(edge.to);
    }
  }

  int start_first_of(Queue<int>& ready) {
    const int index = ready.top();
    ready.pop();
    start(index);
    return index;
  }

  void start(int index) {
    // One reach on are the last of its dependents, and one more on the last of their dependencies.
    read_past(index + 2 * block_.reach);
    release(index, true);
  }

  void complete(int index) {
    graph_[index].complete = true;
    release(index, false);
    while (graph_.first() < graph_.end() && graph_[graph_.first()].complete) graph_.drop_first();
  }

  void take_in(const CallStatus& status) {
    const bool waited = last_call_ == Call::test || last_call_ == Call::waitany;
    if (waited && status.done) {
      --open_;
      complete(graph_.index_at(status.line));
    }
    polled_ = last_call_ == Call::test && !status.done;
    if (computing_) complete(*std::exchange(computing_, std::nullopt));
    if (block_.parallel) advance_cpus(status.now);
  }

  /// With several cpus, calcs run beside the thread, which only sees to the messages.
  void advance_cpus(Time now) {
    while (!calcs_.empty() || (!running_.empty() && running_.top().first <= now)) {
      if (!calcs_.empty()) {
        const int index = calcs_.top();
        calcs_.pop();
        cpus_[graph_[index].cpu].push(index);
        if (cpus_[graph_[index].cpu].size() == 1) run_beside(index, now);
        continue;
      }
      const int index = running_.top().second;
      running_.pop();
      std::queue<int>& cpu = cpus_[graph_[index].cpu];
      cpu.pop();
      complete(index);
      if (!cpu.empty()) run_beside(cpu.front(), now);
    }
  }

  void run_beside(int index, Time now) {
    start(index);
    running_.emplace(now + graph_[index].duration, index);
  }

  Operation choose(const CallStatus& status) {
    if (!messages_.empty()) return post(graph_[start_first_of(messages_)]);
    if (!calcs_.empty()) {
      // A message that is complete by now may let others start, which must not wait for the calc.
      if (open_ > 0 && !polled_)
        return {.call = Call::test, .line = line_, .request = request_name};
      computing_ = start_first_of(calcs_);
      const Node& calc = graph_[*computing_];
      return {.call = Call::compute, .line = calc.line, .duration = calc.duration};
    }
    const Time deadline = running_.empty() ? Time::never() : running_.top().first;
    if (open_ > 0) {
      return {.call = Call::waitany, .line = line_, .request = request_name, .deadline = deadline};
    }
    if (!running_.empty()) return {.call = Call::compute, .duration = deadline - status.now};
    if (graph_.first() < graph_.end()) refuse_cycle();
    return {.call = Call::end, .line = lines_.number()};
  }

  Operation post(const Node& node) {
    ++open_;
    line_ = node.line;
    return {.call = node.kind == TaskKind::send ? Call::isend : Call::irecv,
            .line = node.line,
            .request = request_name,
            .send = {.to = node.peer, .tag = node.tag, .size = node.size},
            .receive = {.from = node.peer, .tag = node.tag}};
  }

  [[noreturn]] void refuse_cycle() {
    throw InputError({lines_.where().file, graph_[graph_.first()].line},
                     "this operation can never start, since its dependencies go round in a cycle");
  }

  Lines lines_;
  GoalGraph graph_;
  const Block& block_;
  Queue<int> messages_;  // ready to start
  Queue<int> calcs_;
  std::optional<int> computing_;
  std::map<int, std::queue<int>> cpus_;  // the first of each is running
  Queue<std::pair<Time, int>> running_;  // by when they end
  int open_ = 0;
  int line_ = 0;  // of the last message
  Call last_call_ = Call::end;
  bool polled_ = false;
};

class Goal final : public Trace {
 public:
  explicit Goal(std::string path) : path_(std::move(path)) {
    // Most files need the first window. One with its dependencies after all its operations needs
    // whole blocks.
    for (int window = 1024; !find_blocks(window);) {
      window =
          static_cast<int>(std::min<std::int64_t>(window * 32L, std::numeric_limits<int>::max()));
    }
  }

  [[nodiscard]] int ranks() const override { return static_cast<int>(blocks_.size()); }
  [[nodiscard]] std::string file(int /*rank*/) const override { return path_; }
  [[nodiscard]] std::unique_ptr<RankReader> read(int rank, CoreSpeed speed) const override {
    return std::make_unique<GoalReader>(path_, blocks_[static_cast<std::size_t>(rank)], ranks(),
                                        speed);
  }
  [[nodiscard]] const char* why_inconsistent() const override {
    return "check the ranks and tags of both sides";
  }

 private:
  bool find_blocks(int window) {
    Lines lines(path_);
    if (!next_statement(lines) || !lines.accept("num_ranks")) {
      lines.refuse("a GOAL file starts with 'num_ranks N'");
    }
    blocks_.assign(static_cast<std::size_t>(lines.integer("number of ranks", 1, rank_limit)), {});
    std::vector<bool> seen(blocks_.size());
    while (next_statement(lines)) {
      const Extent extent = lines.from_here();
      const auto rank = static_cast<std::size_t>(open_block(lines, ranks()));
      if (seen[rank]) lines.refuse(fmt::format("rank {} has a block already", rank));
      seen[rank] = true;
      const std::optional<Block> block = measure_block(lines, ranks(), window);
      if (!block) return false;
      blocks_[rank] = *block;
      blocks_[rank].extent = {extent.begin, lines.from_here().begin, extent.lines_before};
    }
    if (const auto missing = std::find(seen.begin(), seen.end(), false); missing != seen.end()) {
      lines.refuse(
          fmt::format("the trace is truncated: there is no block for rank {0}; if it does "
                      "nothing, add 'rank {0} {{ }}'",
                      missing - seen.begin()));
    }
    return true;
  }

  std::string path_;
  std::vector<Block> blocks_;
};

bool starts_goal(Lines& lines) {
  while (lines.rest().starts_with("//") && lines.next()) continue;
  return lines.rest().starts_with("/*") || lines.accept("num_ranks");
}

std::unique_ptr<Trace> open_goal(const std::string& path, const Location& /*named_at*/) {
  return std::make_unique<Goal>(path);
}

}  // namespace

extern const TraceFormat goal_format{"a .goal file", ".goal", starts_goal, open_goal};

}  // namespace weft
