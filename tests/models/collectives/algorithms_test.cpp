#include "models/collectives/algorithms.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

#include "models/collectives/rules.hpp"
#include "models/node/placement.hpp"
#include "tests/models/collectives/rehearsal.hpp"

namespace weft {
namespace {

using enum Collective;

Algorithm named(Collective kind, std::string_view name) {
  const std::optional<Algorithm> found = algorithm_named(kind, name);
  REQUIRE(found);
  return found.value_or(Algorithm::library_choice);
}

/// One call on every rank of a communicator, and what the MPI standard says must come of it.
struct Trial {
  Collective kind;
  Algorithm algorithm = Algorithm::library_choice;
  int ranks = 1;
  int size = 0;
  int root = 0;
  CollectiveRules rules;
  JobShape shape{.nodes = 16, .per_node = 4};
  Communicator communicator;

  [[nodiscard]] int world_rank(int rank) const {
    return communicator.members.empty() ? rank
                                        : communicator.members[static_cast<std::size_t>(rank)];
  }
  [[nodiscard]] std::uint64_t only(int rank) const { return std::uint64_t{1} << world_rank(rank); }
  [[nodiscard]] std::uint64_t before(int end) const {
    std::uint64_t all = 0;
    for (int rank = 0; rank < end; ++rank) all |= only(rank);
    return all;
  }
  [[nodiscard]] std::uint64_t everyone() const { return before(ranks); }

  [[nodiscard]] int input_size(int rank) const {
    if (kind == bcast) return rank == root ? size : 0;
    if (kind == scatter) return rank == root ? size * ranks : 0;
    if (kind == allgatherv) return size / ranks + (rank < size % ranks ? 1 : 0);
    return kind == alltoall || kind == reduce_scatter_block ? size * ranks : size;
  }

  /// Where a rank's share of a reduce_scatter starts: whole floats, with the remainder on the low
  /// ranks.
  [[nodiscard]] int share_start(int rank) const {
    const int floats = (size + 3) / 4;
    return std::min(size, 4 * (rank * (floats / ranks) + std::min(rank, floats % ranks)));
  }

  [[nodiscard]] std::vector<Cell> expected(int rank) const {
    std::vector<Cell> cells;
    const auto add = [&](int first, int count, std::uint64_t from) {
      for (int i = 0; i < count; ++i) cells.push_back({first + i, from});
    };
    if (kind == bcast && rank != root) add(0, size, only(root));
    if (kind == scatter) add(rank * size, size, only(root));
    if (kind == allreduce || (kind == reduce && rank == root)) add(0, size, everyone());
    if (kind == reduce_scatter)
      add(share_start(rank), share_start(rank + 1) - share_start(rank), everyone());
    if (kind == reduce_scatter_block) add(rank * size, size, everyone());
    if (kind == scan) add(0, size, before(rank + 1));
    if (kind == exscan && rank > 0) add(0, size, before(rank));
    for (int from = 0; kind == allgatherv && from < ranks; ++from)
      add(0, input_size(from), only(from));
    if (kind == allgather || kind == alltoall || (kind == gather && rank == root)) {
      for (int from = 0; from < ranks; ++from)
        add(kind == alltoall ? rank * size : 0, size, only(from));
    }
    return cells;
  }

  [[nodiscard]] Rehearsal rehearse() const {
    JobShape job = shape;
    job.ranks = communicator.members.empty() ? ranks : job.nodes * job.per_node;
    const Placement placement(job, {.sockets = 1, .cores_per_socket = 4});
    CollectivePlanner planner(rules, placement);
    Rehearsal rehearsal;
    for (int rank = 0; rank < ranks; ++rank) {
      rehearsal.add(world_rank(rank),
                    planner.plan({kind, algorithm, Bytes(size), root, &communicator, rank}),
                    Bytes(input_size(rank)));
    }
    REQUIRE_MESSAGE(rehearsal.run(), "it deadlocks when every send is synchronous");
    return rehearsal;
  }

  void verify() const {
    INFO(std::string(name_of(algorithm)), " ", std::string(name_of(kind)), " of ", size,
         " bytes on ", ranks, " ranks, root ", root);
    Rehearsal rehearsal = rehearse();
    for (int rank = 0; rank < ranks; ++rank) {
      CAPTURE(rank);
      if (kind == barrier) REQUIRE(rehearsal.heard_by(world_rank(rank)) == everyone());
      const bool delivered = rehearsal.buffer(world_rank(rank), Buffer::receive) == expected(rank);
      REQUIRE(delivered);
      const std::vector<Cell>& input = rehearsal.buffer(world_rank(rank), Buffer::send);
      const bool input_kept = std::ranges::all_of(input, [&](const Cell& cell) {
        return cell == Cell{&cell - input.data(), only(rank)};
      });
      REQUIRE(input_kept);
    }
  }

  [[nodiscard]] std::size_t messages() const { return rehearse().messages.size(); }

  [[nodiscard]] std::set<std::pair<int, int>> edges() const {
    std::set<std::pair<int, int>> all;
    for (const Rehearsal::Message& message : rehearse().messages)
      all.emplace(message.from, message.to);
    return all;
  }
};

constexpr std::array uniform_collectives = {
    barrier,        bcast,  reduce,  allreduce, allgather, alltoall,
    reduce_scatter, gather, scatter, scan,      exscan,    reduce_scatter_block,
    allgatherv};

std::set<int> roots_for(Collective kind, int ranks) {
  if (kind == bcast || kind == reduce || kind == gather || kind == scatter)
    return {0, ranks / 2, ranks - 1};
  return {0};
}

/// Vectors shorter than the rank count, and longer ones that do not divide evenly.
std::vector<int> sizes_for(Collective kind, int ranks) {
  if (kind == barrier) return {0};
  if (kind <= allreduce || kind == reduce_scatter || kind == allgatherv) return {9, 4 * ranks + 12};
  return {2};
}

CollectiveRules always(Collective kind, Method method) {
  CollectiveRules rules;
  rules[kind].rules = {{.method = method}};
  return rules;
}

/// In the order in which they arrive.
std::vector<int> peers_of(int rank, bool as_sender, const Trial& trial) {
  std::vector<int> peers;
  for (const Rehearsal::Message& message : trial.rehearse().messages) {
    if ((as_sender ? message.from : message.to) == rank)
      peers.push_back(as_sender ? message.to : message.from);
  }
  return peers;
}

TEST_CASE("every algorithm brings each block to its place, on 1 to 33 ranks") {
  for (const Collective kind : uniform_collectives) {
    for (const Algorithm algorithm : algorithms_of(kind)) {
      for (int ranks = 1; ranks <= 33; ++ranks) {
        for (const int root : roots_for(kind, ranks)) {
          for (const int size : sizes_for(kind, ranks))
            Trial{kind, algorithm, ranks, size, root}.verify();
        }
      }
    }
  }
}

TEST_CASE("segments and widths change no result") {
  for (const Collective kind : {bcast, reduce, allreduce, alltoall, reduce_scatter, gather}) {
    for (const Algorithm algorithm : algorithms_of(kind)) {
      for (const int ranks : {1, 2, 3, 6, 11}) {
        const int size = kind == alltoall || kind == gather ? 10 : 16 * ranks + 1;
        const Method method{algorithm, 3, 8_B};
        INFO("the rule names ", std::string(name_of(algorithm)));
        Trial{.kind = kind,
              .ranks = ranks,
              .size = size,
              .root = ranks / 2,
              .rules = always(kind, method)}
            .verify();
      }
    }
  }
}

TEST_CASE("a sub-communicator keeps its own order and involves no other rank") {
  const Communicator some{.context = 1, .members = {40, 3, 41, 17, 2, 63, 0}};
  for (const Collective kind : uniform_collectives) {
    for (const Algorithm algorithm : algorithms_of(kind)) {
      Trial{.kind = kind,
            .algorithm = algorithm,
            .ranks = 7,
            .size = 36,
            .root = 4,
            .communicator = some}
          .verify();
    }
  }
}

TEST_CASE("two-level forms give the same results under any placement") {
  for (const Collective kind : {barrier, bcast, reduce, allreduce}) {
    for (const Algorithm algorithm : algorithms_of(kind)) {
      INFO("each level runs ", std::string(name_of(algorithm)));
      Trial trial{.kind = kind,
                  .size = kind == barrier ? 0 : 36,
                  .rules = always(kind, default_method(algorithm))};
      trial.rules[kind].two_level = true;
      for (const MapBy map_by : {MapBy::core, MapBy::node}) {
        trial.shape = {.nodes = 5, .per_node = 4, .map_by = map_by};
        for (const int ranks : {1, 3, 5, 9, 18}) {
          trial.ranks = ranks;
          for (const int root : roots_for(kind, ranks)) {
            trial.root = root;
            trial.verify();
          }
        }
      }
      trial.communicator = {.context = 1, .members = {12, 3, 13, 17, 2, 8, 0}};
      trial.ranks = 7;
      trial.root = 4;
      trial.verify();
    }
  }
}

TEST_CASE("a shared buffer gives the right result with no message, however few its cells") {
  for (const Collective kind : {barrier, bcast, reduce, allreduce}) {
    for (const int ranks : {1, 2, 5, 16, 33}) {
      for (const auto& [radix, cells] : {std::pair(2, 1), std::pair(4, 2), std::pair(64, 4)}) {
        for (const int root : roots_for(kind, ranks)) {
          const Trial trial{
              .kind = kind,
              .ranks = ranks,
              .size = kind == barrier ? 0 : 60,
              .root = root,
              .rules = always(kind, {named(kind, "shared-buffer"), radix, 8_B, cells}),
              .shape = {.nodes = 1, .per_node = 40}};
          trial.verify();
          CHECK(trial.messages() == 0);
        }
      }
    }
  }
  for (const Collective kind : {reduce, allreduce}) {
    for (const int ranks : {2, 5, 16}) {
      const Method slices{named(kind, "shared-slices"), 4, 24_B};
      Trial{kind, {}, ranks, 60, 1, always(kind, slices), {.nodes = 1, .per_node = 16}}.verify();
    }
  }
  Trial trial{.kind = bcast, .algorithm = named(bcast, "shared-buffer"), .ranks = 4, .size = 60};
  CHECK(trial.rehearse().copied == 60_B * 4);  // in once, and out three times
  trial.ranks = 5;
  CHECK(trial.messages() == 4);  // on two nodes it is a tree of messages
}

void verify_from_each_root(Trial& trial) {
  for (const bool root_leads : {false, true}) {
    trial.rules[trial.kind].levels.root_leads = root_leads;
    for (const int ranks : {8, 10, 20}) {
      trial.ranks = ranks;
      for (const int root : roots_for(trial.kind, ranks)) {
        trial.root = root;
        trial.verify();
      }
    }
  }
}

TEST_CASE("levels that overlap in segments give the same results, in a message for each segment") {
  for (const Collective kind : {bcast, reduce, allreduce}) {
    for (const char* inner : {"binomial", "k-nomial", "linear"}) {
      for (const Algorithm outer : algorithms_of(kind)) {
        // A run of blocks that wraps round cannot be placed in a longer vector.
        if (is_named(outer, "scatter-doubling")) continue;
        INFO(std::string(inner), " within, and among the nodes ", std::string(name_of(outer)));
        Trial trial{.kind = kind, .size = 100, .rules = always(kind, default_method(outer))};
        for (const Collective part : {bcast, reduce})
          trial.rules[part].levels.within_node = {{.method = default_method(named(part, inner))}};
        trial.rules[kind].two_level = true;
        trial.rules[kind].levels.segment = 24_B;
        verify_from_each_root(trial);
      }
    }
  }
  Trial trial{.kind = bcast, .ranks = 8, .size = 100};
  trial.rules[bcast].two_level = true;
  trial.rules[bcast].levels.segment = 24_B;
  CHECK(trial.messages() == 7 * 5);
}

TEST_CASE("collectives of blocks have two levels on equal nodes, and else one") {
  for (const Collective kind : {gather, scatter, allgather, reduce_scatter}) {
    for (const Algorithm algorithm : algorithms_of(kind)) {
      Trial trial{.kind = kind, .rules = always(kind, default_method(algorithm))};
      trial.rules[kind].two_level = true;
      for (const int ranks : {3, 8, 10, 12}) {
        trial.ranks = ranks;
        trial.size = kind == reduce_scatter ? 8 * ranks : 3;
        for (const int root : roots_for(kind, ranks)) {
          trial.root = root;
          trial.verify();
        }
      }
    }
  }
  Trial trial{.kind = gather, .ranks = 12, .size = 3, .root = 5};
  trial.rules = always(gather, default_method(named(gather, "linear")));
  trial.rules[gather].two_level = true;
  CHECK(peers_of(5, false, trial) == std::vector{6, 7, 4, 9, 1});
  trial.ranks = 11;
  CHECK(peers_of(5, false, trial).size() == 10);
}

TEST_CASE(
    "a two-level allreduce crosses the network only between leaders, unless an algorithm is "
    "named") {
  Trial trial{.kind = allreduce, .ranks = 16, .size = 8};
  trial.rules[allreduce].two_level = true;
  for (const auto& [from, to] : trial.edges())
    CHECK((from / 4 == to / 4 || (from % 4 == 0 && to % 4 == 0)));
  CHECK(trial.messages() == 12 + 4 * 2 + 12);
  trial.algorithm = named(allreduce, "recursive-doubling");
  CHECK(trial.messages() == 16 * 4);
}

TEST_CASE("algorithms send as many messages as their formulas say") {
  const auto messages = [](Collective kind, const char* name, int ranks, int size = 256) {
    return Trial{kind, named(kind, name), ranks, size}.messages();
  };
  CHECK(messages(barrier, "dissemination", 13, 0) == 13 * 4);
  CHECK(messages(barrier, "linear", 13, 0) == 2 * 12);
  CHECK(messages(bcast, "binomial", 13) == 12);
  CHECK(messages(bcast, "scatter-ring", 8) == 7 + 8 * 7);
  CHECK(messages(bcast, "scatter-doubling", 8) == 7 + 8 * 3);
  CHECK(messages(reduce, "rabenseifner", 8) == 8 * 3 + 7);
  CHECK(messages(allreduce, "recursive-doubling", 15) == 7 + 8 * 3 + 7);
  CHECK(messages(allreduce, "recursive-multiplying", 9) == 1 + 8 * (3 + 1) + 1);
  CHECK(messages(allreduce, "rabenseifner", 16) == 2 * 16 * 4);
  CHECK(messages(allreduce, "ring", 7) == 2 * 7 * 6);
  CHECK(messages(allgather, "neighbour-exchange", 10, 1) == 10 * 5);
  CHECK(messages(allgather, "sparbit", 10, 1) == 10 * 9);
  CHECK(messages(allgather, "distance-halving", 8, 1) == 4 + 8 * 3);
  CHECK(messages(alltoall, "bruck", 13, 1) == 13 * 4);
  CHECK(messages(alltoall, "pairwise", 16, 1) == 16 * 15);
  CHECK(messages(reduce_scatter, "recursive-halving", 16) == 16 * 4);
  CHECK(messages(reduce_scatter, "recursive-halving", 15) == 7 + 8 * 3 + 7);
  CHECK(messages(reduce_scatter, "butterfly", 8) == 8 * 3 + 4);
  CHECK(messages(reduce_scatter_block, "butterfly", 8) == 8 * 3);
  CHECK(messages(scan, "linear", 8) == 7);
  CHECK(messages(exscan, "linear", 8) == 7);
  CHECK(messages(scan, "recursive-doubling", 8) == 8 * 3);
  CHECK(messages(scan, "recursive-doubling", 6) == 6 + 4 + 4);
  CHECK(messages(allgather, "linear-nonblocking", 6, 1) == 6 * 5);
  CHECK(messages(allreduce, "recursive-doubling", 16, 0) == 0);
  CHECK(Trial{.kind = bcast,
              .ranks = 5,
              .size = 100,
              .rules = always(bcast, {named(bcast, "pipeline"), 0, 32_B})}
            .messages() == 4 * 4);
}

TEST_CASE("trees have the shapes that the libraries give them") {
  using Edges = std::set<std::pair<int, int>>;
  const auto edges = [](const char* name) {
    return Trial{bcast, named(bcast, name), 7, 1}.edges();
  };
  CHECK(edges("binomial") == Edges{{0, 4}, {0, 2}, {0, 1}, {4, 6}, {4, 5}, {2, 3}});
  CHECK(edges("binomial-doubling") == Edges{{0, 1}, {0, 2}, {0, 4}, {1, 3}, {1, 5}, {2, 6}});
  CHECK(edges("k-nomial") == Edges{{0, 4}, {0, 1}, {0, 2}, {0, 3}, {4, 5}, {4, 6}});
  CHECK(edges("binary") == Edges{{0, 1}, {0, 2}, {1, 3}, {1, 5}, {2, 4}, {2, 6}});
  CHECK(edges("k-ary") == Edges{{0, 1}, {0, 2}, {1, 3}, {1, 4}, {2, 5}, {2, 6}});
  CHECK(edges("chain") == Edges{{0, 1}, {1, 2}, {0, 3}, {3, 4}, {0, 5}, {0, 6}});
}

TEST_CASE("an in-order binary reduce ends at the last rank, which hands the result to the root") {
  using Ranks = std::vector<int>;
  Trial trial{reduce, named(reduce, "in-order-binary"), 8, 4};
  CHECK(peers_of(7, false, trial) == Ranks{6, 3});
  CHECK(peers_of(6, false, trial) == Ranks{5, 4});
  CHECK(peers_of(3, false, trial) == Ranks{2, 1});
  CHECK(peers_of(1, false, trial) == Ranks{0});
  CHECK(peers_of(7, true, trial) == Ranks{0});
  CHECK(trial.messages() == 8);
  trial.root = 7;
  CHECK(trial.messages() == 7);
}

TEST_CASE("a double-ring barrier passes one token round twice, the second time synchronously") {
  const auto messages = Trial{barrier, named(barrier, "double-ring"), 4}.rehearse().messages;
  REQUIRE(messages.size() == 8);
  for (int i = 0; i < 8; ++i) {
    const Rehearsal::Message& message = messages[static_cast<std::size_t>(i)];
    CHECK(message.from == i % 4);
    CHECK(message.to == (i + 1) % 4);
    CHECK(message.synchronous == (i >= 4));
  }
}

TEST_CASE("a k-nomial root serves its farthest level first, and each level in rank order") {
  const Placement placement({.nodes = 11, .per_node = 1, .ranks = 11},
                            {.sockets = 1, .cores_per_socket = 1});
  const CollectiveRules rules;
  CollectivePlanner planner(rules, placement);
  std::vector<Action> round;
  planner.plan({bcast, named(bcast, "k-nomial"), 1_B})->next_round(round);
  std::vector<int> children(round.size());
  std::ranges::transform(round, children.begin(), &Action::peer);
  CHECK(children == std::vector{4, 8, 1, 2, 3});
}

TEST_CASE("a composition gives the right result whichever algorithms its parts get") {
  struct Composition {
    Collective kind;
    const char* name;
    std::array<Collective, 2> parts;
  };
  for (const auto& [kind, name, parts] :
       {Composition{allreduce, "reduce-then-bcast", {reduce, bcast}},
        Composition{reduce_scatter, "reduce-then-scatter", {reduce, scatter}},
        Composition{reduce_scatter_block, "reduce-then-scatter", {reduce, scatter}},
        Composition{allgather, "gather-then-bcast", {gather, bcast}},
        Composition{allgatherv, "gather-then-bcast", {gather, bcast}}}) {
    for (const Collective part : parts) {
      for (const Algorithm chosen : algorithms_of(part)) {
        INFO(std::string(name_of(part)), " runs ", std::string(name_of(chosen)));
        for (const int ranks : {1, 2, 7, 8})
          Trial{kind, named(kind, name), ranks, 40, 0, always(part, default_method(chosen))}
              .verify();
      }
    }
  }
}

TEST_CASE("in recursive halving of a short vector the high ranks only send") {
  for (const auto& [from, to] :
       Trial{reduce_scatter, named(reduce_scatter, "recursive-halving"), 16, 32}.edges()) {
    CHECK(to < 8);
  }
}

TEST_CASE("local work is what the algorithms need") {
  const Rehearsal doubling =
      Trial{allreduce, named(allreduce, "recursive-doubling"), 8, 64}.rehearse();
  CHECK(doubling.copied == 64_B * 8);
  CHECK(doubling.reduced == 64_B * 8 * 3);
  CHECK(Trial{allreduce, named(allreduce, "rabenseifner"), 8, 64}.rehearse().reduced ==
        (32_B + 16_B + 8_B) * 8);
  // Two turns of the whole buffer, and in each of three steps half of it packed and unpacked.
  CHECK(Trial{alltoall, named(alltoall, "bruck"), 8, 1}.rehearse().copied ==
        (8_B * 2 + 4_B * 2 * 3) * 8);
}

Bytes size_between(std::size_t from, std::size_t to) {
  return Bytes(static_cast<int>((from + 2 * to) % 5));
}

void check_alltoallv(Algorithm algorithm, std::size_t ranks, bool receivers_know) {
  const Placement placement({.nodes = 40, .per_node = 1, .ranks = static_cast<int>(ranks)},
                            {.sockets = 1, .cores_per_socket = 1});
  const CollectiveRules rules;
  CollectivePlanner planner(rules, placement);
  std::vector<std::vector<Bytes>> sent(ranks);
  std::vector<std::vector<Bytes>> received(ranks);
  std::set<std::pair<int, int>> owed;
  Rehearsal rehearsal;
  for (std::size_t self = 0; self < ranks; ++self) {
    for (std::size_t peer = 0; peer < ranks; ++peer) {
      sent[self].push_back(size_between(self, peer));
      received[self].push_back(size_between(peer, self));
      if (peer != self && (is_named(algorithm, "pairwise") || sent[self].back() > 0_B))
        owed.emplace(self, peer);
    }
    const CollectiveCall call{.kind = alltoallv,
                              .algorithm = algorithm,
                              .rank = static_cast<int>(self),
                              .sizes = &sent[self],
                              .received = receivers_know ? &received[self] : nullptr};
    rehearsal.add(call.rank, planner.plan(call), 0_B);
  }
  REQUIRE(rehearsal.run());
  for (const Rehearsal::Message& message : rehearsal.messages) {
    REQUIRE(message.size ==
            sent[static_cast<std::size_t>(message.from)][static_cast<std::size_t>(message.to)]);
    REQUIRE(owed.erase({message.from, message.to}) == 1);
  }
  CHECK(owed.empty());
}

TEST_CASE("alltoallv sends each peer its own size, and an empty block only if it is pairwise") {
  for (const Algorithm algorithm : algorithms_of(alltoallv)) {
    for (std::size_t ranks = 1; ranks <= 40; ++ranks) {
      check_alltoallv(algorithm, ranks, false);
      check_alltoallv(algorithm, ranks, true);
    }
  }
}

TEST_CASE("a call is described by the algorithms that its rank runs") {
  const Placement placement({.nodes = 3, .per_node = 2, .ranks = 6},
                            {.sockets = 1, .cores_per_socket = 2});
  CollectiveRules rules = always(bcast, {named(bcast, "pipeline"), 0, 8_KiB});
  rules[allreduce].two_level = true;
  CollectivePlanner planner(rules, placement);
  CHECK(planner.describe({.kind = bcast, .size = 8_B}) == "pipeline (8 KiB segments)");
  CHECK(planner.describe({allgather, named(allgather, "recursive-doubling"), 8_B}) == "bruck");
  CHECK(planner.describe({.kind = allreduce, .size = 8_B}) ==
        "binomial reduce within the node, then recursive-doubling allreduce among the nodes, then "
        "pipeline (8 KiB segments) bcast within the node");
}

TEST_CASE("a buffer past the limit is refused") {
  const Placement placement({.nodes = 4, .per_node = 1, .ranks = 4},
                            {.sockets = 1, .cores_per_socket = 1});
  const CollectiveRules rules;
  CollectivePlanner planner(rules, placement);
  CHECK(planner.plan({.kind = alltoall, .size = Bytes::limit() / 4}));
  CHECK_THROWS_AS(planner.describe({.kind = alltoall, .size = Bytes::limit() / 4 + 1_B}).clear(),
                  InputError);
}

TEST_CASE("each row has a name of its own, and a stand-in that its collective has") {
  for (std::size_t i = 0; i < collective_count; ++i) {
    const auto kind = static_cast<Collective>(i);
    CHECK((row_of(general_algorithm(kind)).fallback.applies == nullptr));
    for (const Algorithm algorithm : algorithms_of(kind)) {
      const AlgorithmRow& row = row_of(algorithm);
      INFO(std::string(row.name), " ", std::string(name_of(kind)));
      CHECK(named(kind, row.name) == algorithm);
      if (!row.fallback.stand_in.empty()) CHECK(named(kind, row.fallback.stand_in) != algorithm);
    }
  }
}

TEST_CASE("an algorithm is known by name only to the collectives that have it") {
  CHECK(collective_named("reduce_scatter") == reduce_scatter);
  CHECK(algorithm_named(exscan, "linear") == named(scan, "linear"));
  CHECK_FALSE(algorithm_named(bcast, "bruck"));
}

}  // namespace
}  // namespace weft
