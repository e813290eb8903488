#include "models/collectives/executor.hpp"

#include <doctest/doctest.h>

#include <deque>
#include <map>
#include <tuple>

#include "models/collectives/rules.hpp"
#include "models/node/placement.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// Pairs each send with its receive, and completes the two together.
class Switchboard final : public ActionSink {
 public:
  void start(std::span<const Action> round, Executor& executor) override {
    for (const Action& action : round) {
      const bool sends = action.kind == Action::Kind::send;
      if (!sends && action.kind != Action::Kind::receive) continue;
      auto& waiting = waiting_[{sends ? rank : action.peer, sends ? action.peer : rank,
                                executor.context(), executor.tag()}];
      if (waiting.empty() || waiting.front().sends == sends) {
        waiting.push_back({&executor, sends, action.size});
        continue;
      }
      ++messages;
      mixed_up += static_cast<int>(waiting.front().size != action.size);
      waiting.front().executor->action_completed();
      executor.action_completed();
      waiting.pop_front();
    }
  }

  int rank = 0;  // whose turn it is
  int messages = 0;
  int mixed_up = 0;

 private:
  struct Half {
    Executor* executor;
    bool sends;
    Bytes size;
  };

  std::map<std::tuple<int, int, int, int>, std::deque<Half>> waiting_;
};

constexpr int overlapping_ranks = 8;

/// Two recursive-doubling allreduces of different sizes on every rank, each moved on at random.
Switchboard overlap_allreduces(std::uint64_t seed, int second_sequence) {
  const CollectiveRules rules;
  const Placement placement({overlapping_ranks, 1, overlapping_ranks},
                            {.sockets = 1, .cores_per_socket = 1});
  CollectivePlanner planner(rules, placement);
  std::vector<std::pair<int, std::unique_ptr<Executor>>> running;
  for (int rank = 0; rank < overlapping_ranks; ++rank) {
    for (const auto& [size, sequence] : {std::pair{64_B, 0}, {128_B, second_sequence}}) {
      const CollectiveCall call{.kind = Collective::allreduce, .size = size, .rank = rank};
      running.emplace_back(rank, std::make_unique<Executor>(planner.plan(call), call, sequence));
    }
  }
  Switchboard board;
  Random random(seed);
  std::vector<Action> round;
  for (int turn = 0; turn < 10'000 && !running.empty(); ++turn) {
    auto& next = running[random.below(running.size())];
    board.rank = next.first;
    if (!next.second->progress(board, round)) continue;
    std::swap(next, running.back());
    running.pop_back();
  }
  CHECK((running.empty() || board.mixed_up > 0));
  return board;
}

TEST_CASE("two allreduces overlap on one communicator, and only their sequence keeps them apart") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Switchboard apart = overlap_allreduces(seed, 1);
    CHECK(apart.messages == 2 * overlapping_ranks * 3);
    CHECK(apart.mixed_up == 0);
  }
  CHECK(overlap_allreduces(1, 0).mixed_up > 0);
}

}  // namespace
}  // namespace weft
