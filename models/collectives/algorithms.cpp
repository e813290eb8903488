// Every algorithm: a function that puts it together from building blocks, and a row of the table.

#include "models/collectives/algorithms.hpp"

#include "models/collectives/hypercube.hpp"
#include "models/collectives/rings.hpp"
#include "models/collectives/scans.hpp"
#include "models/collectives/trees.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

using enum Collective;
using enum TreeShape;

/// For a name that this file gives.
Algorithm listed_algorithm(Collective collective, std::string_view name) {
  const std::optional<Algorithm> found = algorithm_named(collective, name);
  invariant(found.has_value(), "a row names an algorithm that its collective lacks");
  return found.value_or(Algorithm::library_choice);
}

Span input_of(const Script& s) {
  return Span::whole(s.task.input, s.task.size);
}
Span output_of(const Script& s) {
  return Span::whole(s.task.output, s.task.size);
}

/// Of all the ranks' blocks together.
Bytes total_of(const Task& task) {
  const bool is_block =
      task.kind == Collective::allgather || task.kind == Collective::reduce_scatter_block;
  return is_block ? task.size * task.team.size : task.size;
}

/// Copies the input to the buffer in which it will be summed.
Span start_sum(Script& s, std::int32_t buffer) {
  const Span sum = input_of(s).in(buffer);
  s.step([&] { s.copy(input_of(s), sum); });
  return sum;
}

void doubling_allgather(Script& s, const Blocks& blocks) {
  Hypercube cube(s, {});
  if (cube.corners() != s.ranks) return bruck_allgather(s, blocks);
  cube.double_up(blocks);
}

// Bcast and reduce

template <TreeShape shape>
void bcast_down(Script& s) {
  tree_bcast(s, shape, s.task.method, output_of(s));
}

template <auto finish>
void scatter_then(Script& s) {
  const Blocks blocks(output_of(s), Bytes(ceil_div(s.task.size, Bytes(s.ranks))), s.ranks);
  binomial_scatter(s, blocks, 0);
  finish(s, blocks);
}

template <TreeShape shape>
void reduce_up(Script& s) {
  tree_reduce(s, shape, s.task.method, input_of(s), s.task.output);
}

void shared_down(Script& s) {
  shared_bcast(s, s.task.method, output_of(s));
}

void shared_up(Script& s) {
  shared_reduce(s, s.task.method, input_of(s), s.task.output);
}

template <bool for_all>
void in_slices(Script& s) {
  sliced_reduce(s, for_all);
}

void rabenseifner_reduce(Script& s) {
  s.allocate(s.self == 0 ? 1 : 2, s.task.size);
  const Span sum = start_sum(s, s.self == 0 ? s.task.output : Buffer::accumulator);
  Hypercube cube(s, {.nearest_first = true, .keeps_even = true});
  const Blocks blocks(sum, s.task.element, cube.corners());
  cube.fold(sum);
  cube.halve(blocks);
  cube.gather(blocks);
}

// Allreduce, and the barriers that are one of no bytes

void exchange_sums(Script& s, int dimensions) {
  s.allocate(1, s.task.size);
  const Span sum = start_sum(s, s.task.output);
  Hypercube cube(s, {});
  cube.fold(sum);
  cube.exchange_whole(sum, dimensions);
  cube.unfold(sum);
}

void doubling_allreduce(Script& s) {
  exchange_sums(s, 1);
}
void multiplying_allreduce(Script& s) {
  exchange_sums(s, doublings(std::max(2, s.task.method.width)));
}

void halve_and_double(Script& s, Span input) {
  const Span sum = input.in(s.task.output);
  s.step([&] { s.copy(input, sum); });
  Hypercube cube(s, {.nearest_first = true});
  const Blocks blocks(sum, s.task.element, cube.corners());
  cube.fold(sum);
  cube.halve(blocks);
  cube.double_up(blocks);
  cube.unfold(sum);
}

void rabenseifner_allreduce(Script& s) {
  s.allocate(1, s.task.size);
  halve_and_double(s, input_of(s));
}

void segmented_rabenseifner(Script& s) {
  const Bytes segment = s.task.method.segment;
  s.repeat(input_of(s).segments(segment),
           [&](std::int64_t i) { halve_and_double(s, input_of(s).segment(i, segment)); });
}

void ring_allreduce(Script& s) {
  const Blocks blocks(start_sum(s, s.task.output), s.task.element, s.ranks);
  ring_reduce_scatter(s, blocks, s.task.method.segment);
  ring_allgather(s, blocks);
}

template <TreeShape shape>
void up_and_down(Script& s) {
  reduce_up<shape>(s);
  bcast_down<shape>(s);
}

void shared_up_and_down(Script& s) {
  shared_up(s);
  shared_down(s);
}

void binomial_doubling_allreduce(Script& s) {
  tree_reduce(s, binomial, {}, input_of(s), s.task.output);
  bcast_down<binomial_doubling>(s);
}

/// The switches take each node's vector once and return the sum once, as a neighbour would. Flags
/// between nodes cost nothing, and only keep every rank until the last has its sum.
void switch_allreduce(Script& s) {
  s.step([&] {
    s.receive(s.self - 1, output_of(s));
    s.send(s.self + 1, input_of(s));
  });
  s.step([&] {
    if (s.self > 0) {
      s.signal(0);
      return s.await(0);
    }
    for (int rank = 1; rank < s.ranks; ++rank) s.await(rank);
    s.wait();
    for (int rank = 1; rank < s.ranks; ++rank) s.signal(rank);
  });
}

// Allgather. An allgatherv's blocks are taken to be as equal as they can be.

Span gathered(const Script& s) {
  return Span::whole(s.task.output, total_of(s.task));
}

template <auto spread>
void allgather_in(Script& s, Span work) {
  const Blocks blocks(work, 1_B, s.ranks);
  s.step([&] { s.copy(Span::whole(s.task.input, blocks[s.self].size), blocks[s.self]); });
  spread(s, blocks);
}

template <auto spread>
void allgather_by(Script& s) {
  allgather_in<spread>(s, gathered(s));
}

/// Bruck's algorithm collects the blocks out of order, and turns them into place at the end.
void turned_allgather(Script& s) {
  const Span work = gathered(s).in(Buffer::scratch);
  allgather_in<bruck_allgather>(s, work);
  s.step([&] { s.copy(work, gathered(s)); });
}

/// Each rank first takes the block with which its corner starts, so that all runs are in order.
void halving_allgather(Script& s, const Blocks& blocks) {
  Hypercube cube(s, {.nearest_first = true});
  s.step([&] {
    if (cube.corner() == s.self) return;
    s.receive_unless_empty(cube.corner(), blocks[cube.corner()]);
    s.send_unless_empty(cube.corner(), blocks[s.self]);
  });
  cube.double_up(blocks);
}

void gather_shares(Script& s) {
  const Blocks blocks(gathered(s), 1_B, s.ranks);
  linear_gather(s, Span::whole(s.task.input, blocks[s.self].size), blocks, 1);
}

void linear_allgather(Script& s) {
  gather_shares(s);
  tree_bcast(s, binomial, {}, gathered(s));
}

// Alltoall

void pairwise_alltoall(Script& s) {
  direct_alltoall(s, 1);
}
void batched_alltoall(Script& s) {
  direct_alltoall(s, s.task.method.width);
}
void linear_alltoall(Script& s) {
  direct_alltoall(s, s.ranks);
}

// Reduce-scatter

/// The buffers of a reduce-scatter.
struct Shares {
  explicit Shares(const Script& s)
      : equal(s.task.kind == reduce_scatter_block),
        unit(equal ? s.task.size : s.task.element),
        input(Span::whole(s.task.input, total_of(s.task))),
        sum(input.in(Buffer::accumulator)),
        sums(sum, unit, s.ranks),
        own(Span::whole(s.task.output, sums[s.self].size)) {}

  bool equal;
  Bytes unit;
  Span input;
  Span sum;
  Blocks sums;
  Span own;
};

void pairwise_shares(Script& s) {
  const Shares shares(s);
  pairwise_reduce_scatter(s, Blocks(shares.input, shares.unit, s.ranks), shares.own);
}

void ring_shares(Script& s) {
  const Shares shares(s);
  s.allocate(1, shares.sum.size);
  s.step([&] { s.copy(shares.input, shares.sum); });
  ring_reduce_scatter(s, shares.sums, s.task.method.segment);
  s.step([&] { s.copy(shares.sums[s.self], shares.own); });
}

template <TreeShape shape>
void tree_shares(Script& s) {
  const Shares shares(s);
  tree_reduce(s, shape, s.task.method, shares.input, Buffer::accumulator);
  linear_scatter(s, shares.sums, shares.own, 1);
}

template <auto add_up, bool nearest_first = false>
void hypercube_shares(Script& s) {
  const Shares shares(s);
  Hypercube cube(s, {.nearest_first = nearest_first});
  s.allocate(2, shares.sum.size);
  s.step([&] { s.copy(shares.input, shares.sum); });
  cube.fold(shares.sum);
  (cube.*add_up)(shares.sums);
  cube.deliver_shares(shares.sums, shares.own);
}

void butterfly_shares(Script& s) {
  const Shares shares(s);
  Hypercube cube(s, {.nearest_first = true});
  if (!shares.equal || cube.corners() != s.ranks)
    return hypercube_shares<&Hypercube::halve_shares, true>(s);
  s.allocate(2, shares.sum.size);
  // Equal blocks can be laid out so that each rank ends with its own.
  s.step([&] { s.copy(shares.input, shares.sum, Action::Order::mirrored, s.ranks); });
  cube.halve(shares.sums);
  s.step([&] { s.copy(shares.sums[cube.corner()], shares.own); });
}

// Gather and scatter

/// The root's buffer `id`, with a block for each rank.
Blocks all_blocks(const Script& s, std::int32_t id) {
  return Blocks::equal(id, s.task.size, s.ranks);
}

/// Where a rank of a binomial gather or scatter keeps the blocks of its subtree, its own first. A
/// leaf needs only its `own` buffer, and a root that is rank 0 only the buffer for `all` ranks.
Blocks subtree_blocks(Script& s, std::int32_t own, std::int32_t all) {
  const int count = binomial_subtree(s);
  std::int32_t buffer = count == 1 ? own : Buffer::scratch;
  if (s.self == 0 && s.task.team.origin == 0) buffer = all;
  if (buffer == Buffer::scratch) s.allocate(1, s.task.size * count);
  return Blocks::equal(buffer, s.task.size, count);
}

void tree_gather(Script& s) {
  const Blocks all = all_blocks(s, s.task.output);
  const Blocks held = subtree_blocks(s, s.task.input, s.task.output);
  s.step([&] { s.copy(input_of(s), held[0]); });
  binomial_gather(s, held, -s.self);
  if (s.self == 0)
    s.step([&] { s.copy(held.run(0, s.ranks), all.run(s.task.team.origin, s.ranks)); });
}

void tree_scatter(Script& s) {
  const Blocks all = all_blocks(s, s.task.input);
  const Blocks held = subtree_blocks(s, s.task.output, s.task.input);
  if (s.self == 0)
    s.step([&] { s.copy(all.run(s.task.team.origin, s.ranks), held.run(0, s.ranks)); });
  binomial_scatter(s, held, -s.self);
  s.step([&] { s.copy(held[0], output_of(s)); });
}

template <bool at_once>
void direct_gather(Script& s) {
  linear_gather(s, input_of(s), all_blocks(s, s.task.output), at_once ? s.ranks : 1);
}

template <bool at_once>
void direct_scatter(Script& s) {
  const int most = s.task.method.width > 0 ? s.task.method.width : s.ranks;
  linear_scatter(s, all_blocks(s, s.task.input), output_of(s), at_once ? most : 1);
}

// One collective and then another, each chosen by its own rules. Only the root knows the sizes of
// unequal blocks, so libraries build no tree for them.

template <Collective first, Collective second>
std::array<Method, 2> parts_of(const Task& task, const CollectiveRules& rules, Level level) {
  const auto choose = [&](Collective part) {
    const bool by_block = part == gather || part == scatter;
    if (by_block && (task.kind == allgatherv || task.kind == reduce_scatter))
      return default_method(listed_algorithm(part, "linear"));
    const CollectiveCall call{.kind = part,
                              .size = by_block ? task.size : total_of(task),
                              .element = static_cast<std::int32_t>(task.element.count())};
    return rules[part].choose(call, task.team.size, level);
  };
  return {choose(first), choose(second)};
}

/// Runs part `index` of a composition, which is a collective with root 0.
void run_part(Script& s, std::size_t index, Collective kind, Bytes size, std::int32_t input,
              std::int32_t output) {
  s.include({.team = s.task.team,
             .kind = kind,
             .method = s.task.parts.at(index),
             .size = size,
             .input = input,
             .output = output,
             .element = s.task.element},
            write_collective);
}

void reduce_then_bcast(Script& s) {
  run_part(s, 0, reduce, s.task.size, s.task.input, s.task.output);
  run_part(s, 1, bcast, s.task.size, s.task.output, s.task.output);
}

void gather_then_bcast(Script& s) {
  if (s.task.kind == allgatherv) {
    gather_shares(s);
  } else {
    run_part(s, 0, gather, s.task.size, s.task.input, s.task.output);
  }
  run_part(s, 1, bcast, total_of(s.task), s.task.output, s.task.output);
}

void reduce_then_scatter(Script& s) {
  const Shares shares(s);
  run_part(s, 0, reduce, shares.input.size, s.task.input, Buffer::accumulator);
  if (!shares.equal) return linear_scatter(s, shares.sums, shares.own, 1);
  run_part(s, 1, scatter, shares.own.size, Buffer::accumulator, s.task.output);
}

// Where an algorithm does not suit a call. Bytes can be shared out however few they are, so a short
// bcast needs no stand-in; elements cannot.

bool few_bytes(const Method& /*method*/, const CollectiveCall& call, Spread spread) {
  return call.size < Bytes(spread.ranks);
}
bool short_halves(const Method& method, const CollectiveCall& call, Spread /*spread*/) {
  return call.size / 2 < std::max(method.segment, 1_B);
}
bool few_for_ranks(const Method& /*method*/, const CollectiveCall& call, Spread spread) {
  return ceil_div(call.size, Bytes(call.element)) < spread.ranks;
}
bool few_for_corners(const Method& method, const CollectiveCall& call, Spread spread) {
  return few_for_ranks(method, call, 1 << (doublings(spread.ranks + 1) - 1));
}
bool no_power_of_two(const Method& /*method*/, const CollectiveCall& /*call*/, Spread spread) {
  return !std::has_single_bit(static_cast<unsigned>(spread.ranks));
}
bool odd_ranks(const Method& /*method*/, const CollectiveCall& /*call*/, Spread spread) {
  return spread.ranks % 2 != 0;
}
bool several_nodes(const Method& /*method*/, const CollectiveCall& /*call*/, Spread spread) {
  return spread.nodes > 1;
}
bool one_node(const Method& /*method*/, const CollectiveCall& /*call*/, Spread spread) {
  return spread.nodes == 1;
}

constexpr AlgorithmRow::Fallback on_one_node{
    .applies = several_nodes, .stand_in = "k-nomial", .even_if_named = true};

// Help and messages list a collective's algorithms in this order. Of the defaults, 32 peers and
// the shared buffer are MPICH's, 1 MiB is Open MPI's and 700 KiB Cray's; the others are assumed.
// clang-format off
constexpr auto algorithm_rows = std::to_array<AlgorithmRow>({
    {.name = "library-choice"},

    {barrier, "dissemination", dissemination_barrier},
    {barrier, "bruck", dissemination_barrier},
    {barrier, "recursive-doubling", doubling_allreduce},
    {barrier, "binomial", up_and_down<binomial>},
    {barrier, "linear", up_and_down<linear>},
    {barrier, "two-process", dissemination_barrier},
    {barrier, "double-ring", double_ring_barrier},
    {barrier, "k-nomial", up_and_down<k_nomial>, {.width = 4}},
    {barrier, "shared-buffer", shared_up_and_down, {.width = 4, .cells = 4}, on_one_node},

    {bcast, "binomial", bcast_down<binomial>, {.segment = 0_B}},
    {bcast, "binomial-doubling", bcast_down<binomial_doubling>, {.segment = 0_B}},
    {bcast, "k-nomial", bcast_down<k_nomial>, {.width = 4, .segment = 0_B}},
    {bcast, "binary", bcast_down<binary>, {.segment = 0_B}},
    {bcast, "split-binary", split_binary_bcast, {.segment = 64_KiB}, {short_halves}},
    {bcast, "chain", bcast_down<chain>, {.width = 4, .segment = 64_KiB}},
    {bcast, "pipeline", bcast_down<pipeline>, {.segment = 64_KiB}},
    {bcast, "linear", bcast_down<linear>},
    {bcast, "scatter-doubling", scatter_then<doubling_allgather>, {}, {few_bytes}},
    {bcast, "scatter-ring", scatter_then<ring_allgather>, {}, {few_bytes}},
    {bcast, "k-ary", bcast_down<k_ary>, {.width = 2, .segment = 0_B}},
    {bcast, "shared-buffer", shared_down, {.width = 64, .segment = 8_KiB, .cells = 4}, on_one_node},

    {reduce, "binomial", reduce_up<binomial>, {.segment = 0_B}},
    {reduce, "k-nomial", reduce_up<k_nomial>, {.width = 4, .segment = 0_B}},
    {reduce, "binary", reduce_up<binary>, {.segment = 0_B}},
    {reduce, "chain", reduce_up<chain>, {.width = 4, .segment = 64_KiB}},
    {reduce, "pipeline", reduce_up<pipeline>, {.segment = 64_KiB}},
    {reduce, "linear", reduce_up<linear>},
    {reduce, "rabenseifner", rabenseifner_reduce, {}, {few_for_corners, "binomial"}},
    {reduce, "in-order-binary", in_order_reduce, {.segment = 0_B}},
    {reduce, "shared-buffer", shared_up, {.width = 4, .segment = 8_KiB, .cells = 4}, on_one_node},
    {reduce, "shared-slices", in_slices<false>, {.width = 4, .segment = 256_KiB, .cells = 1},
     on_one_node},

    {allreduce, "recursive-doubling", doubling_allreduce},
    {allreduce, "rabenseifner", rabenseifner_allreduce, {}, {few_for_corners, "recursive-doubling"}},
    {allreduce, "ring", ring_allreduce, {}, {few_for_ranks, "recursive-doubling"}},
    {allreduce, "segmented-ring", ring_allreduce, {.segment = 1_MiB},
     {few_for_ranks, "recursive-doubling"}},
    {allreduce, "binomial", up_and_down<binomial>},
    {allreduce, "linear", up_and_down<linear>},
    {allreduce, "binomial-doubling", binomial_doubling_allreduce},
    {allreduce, "reduce-then-bcast", reduce_then_bcast, {}, {}, parts_of<reduce, bcast>},
    {allreduce, "k-nomial", up_and_down<k_nomial>, {.width = 4, .segment = 0_B}},
    {allreduce, "recursive-multiplying", multiplying_allreduce, {.width = 4}},
    {allreduce, "segmented-rabenseifner", segmented_rabenseifner, {.segment = 700_KiB},
     {few_for_corners, "recursive-doubling"}},
    {allreduce, "shared-buffer", shared_up_and_down, {.width = 4, .segment = 8_KiB, .cells = 4},
     on_one_node},
    {allreduce, "shared-slices", in_slices<true>, {.width = 4, .segment = 256_KiB, .cells = 1},
     on_one_node},
    {.collective = allreduce, .name = "sharp", .write = switch_allreduce,
     .fallback = {.applies = one_node, .stand_in = "recursive-doubling", .even_if_named = true},
     .in_switches = true},

    {allgather, "recursive-doubling", allgather_by<doubling_allgather>, {},
     {.applies = no_power_of_two, .stand_in = "bruck", .even_if_named = true}},
    {allgather, "bruck", turned_allgather},
    {allgather, "ring", allgather_by<ring_allgather>},
    {allgather, "neighbour-exchange", allgather_by<neighbour_allgather>, {},
     {.applies = odd_ranks, .stand_in = "ring", .even_if_named = true}},
    {allgather, "two-process", allgather_by<ring_allgather>},
    {allgather, "linear", linear_allgather},
    {allgather, "linear-nonblocking", allgather_by<direct_allgather>},
    {allgather, "gather-then-bcast", gather_then_bcast, {}, {}, parts_of<gather, bcast>},
    {allgather, "sparbit", allgather_by<sparbit_allgather>},
    {allgather, "distance-halving", allgather_by<halving_allgather>, {},
     {.applies = no_power_of_two, .stand_in = "bruck", .even_if_named = true}},

    {alltoall, "bruck", bruck_alltoall},
    {alltoall, "pairwise", pairwise_alltoall},
    {alltoall, "scattered", batched_alltoall, {.width = 32}},
    {alltoall, "linear", linear_alltoall},
    {alltoall, "linear-sync", batched_alltoall, {.width = 32}},
    {alltoall, "two-process", pairwise_alltoall},

    {alltoallv, "pairwise", pairwise_alltoall},
    {.collective = alltoallv, .name = "scattered", .write = batched_alltoall,
     .defaults = {.width = 32}, .skips_empty_blocks = true},
    {.collective = alltoallv, .name = "linear", .write = linear_alltoall,
     .skips_empty_blocks = true},

    {reduce_scatter, "recursive-halving", hypercube_shares<&Hypercube::halve_shares>},
    {reduce_scatter, "recursive-doubling", hypercube_shares<&Hypercube::double_shares>},
    {reduce_scatter, "butterfly", butterfly_shares},
    {reduce_scatter, "pairwise", pairwise_shares},
    {reduce_scatter, "ring", ring_shares},
    {reduce_scatter, "binomial", tree_shares<binomial>},
    {reduce_scatter, "linear", tree_shares<linear>},
    {reduce_scatter, "reduce-then-scatter", reduce_then_scatter, {}, {}, parts_of<reduce, scatter>},

    {gather, "binomial", tree_gather},
    {gather, "linear", direct_gather<false>},
    {gather, "linear-sync", synchronised_gather, {.segment = 0_B}},
    {gather, "linear-nonblocking", direct_gather<true>},

    {scatter, "binomial", tree_scatter},
    {scatter, "linear", direct_scatter<false>},
    {scatter, "linear-nonblocking", direct_scatter<true>},

    {scan, "recursive-doubling", doubling_scan},
    {scan, "linear", chain_scan},
});
// clang-format on
static_assert(algorithm_rows.size() <= 256, "Algorithm needs another byte");

struct CollectiveRow {
  const char* name;
  Collective family;  // whose algorithms it has
  std::string_view general;
};

/// In the order of Collective.
constexpr auto collective_rows = std::to_array<CollectiveRow>({
    {"barrier", barrier, "dissemination"},
    {"bcast", bcast, "binomial"},
    {"reduce", reduce, "binomial"},
    {"allreduce", allreduce, "recursive-doubling"},
    {"allgather", allgather, "ring"},
    {"alltoall", alltoall, "pairwise"},
    {"alltoallv", alltoallv, "pairwise"},
    {"reduce_scatter", reduce_scatter, "recursive-halving"},
    {"gather", gather, "binomial"},
    {"scatter", scatter, "binomial"},
    {"scan", scan, "recursive-doubling"},
    {"exscan", scan, "recursive-doubling"},
    {"reduce_scatter_block", reduce_scatter, "recursive-halving"},
    {"allgatherv", allgather, "ring"},
});
static_assert(collective_rows.size() == collective_count);

const CollectiveRow& collective_row(Collective collective) {
  return collective_rows.at(static_cast<std::size_t>(collective));
}

}  // namespace

const char* name_of(Collective collective) {
  return collective_row(collective).name;
}

std::string name_of(Collective collective, bool nonblocking) {
  return std::string(nonblocking ? "i" : "") + name_of(collective);
}

std::optional<Collective> collective_named(std::string_view name) {
  for (std::size_t i = 0; i < collective_count; ++i) {
    if (name == collective_rows.at(i).name) return static_cast<Collective>(i);
  }
  return std::nullopt;
}

const AlgorithmRow& row_of(Algorithm algorithm) {
  return algorithm_rows.at(static_cast<std::size_t>(algorithm));
}

const char* name_of(Algorithm algorithm) {
  return row_of(algorithm).name;
}

bool is_named(Algorithm algorithm, std::string_view name) {
  return name == name_of(algorithm);
}

Method default_method(Algorithm algorithm) {
  const auto& [width, segment, cells] = row_of(algorithm).defaults;
  return {algorithm, width, segment.value_or(0_B), cells};
}

std::vector<Algorithm> algorithms_of(Collective collective, bool with_switches) {
  std::vector<Algorithm> algorithms;
  for (std::size_t i = 1; i < algorithm_rows.size(); ++i) {
    const AlgorithmRow& row = algorithm_rows.at(i);
    if (row.collective == collective_row(collective).family && (with_switches || !row.in_switches))
      algorithms.push_back(static_cast<Algorithm>(i));
  }
  return algorithms;
}

std::vector<std::string> algorithm_names(Collective collective, bool with_switches) {
  std::vector<std::string> names;
  for (const Algorithm algorithm : algorithms_of(collective, with_switches))
    names.emplace_back(name_of(algorithm));
  return names;
}

std::optional<Algorithm> algorithm_named(Collective collective, std::string_view name) {
  const Collective family = collective_row(collective).family;
  for (std::size_t i = 1; i < algorithm_rows.size(); ++i) {
    const AlgorithmRow& row = algorithm_rows.at(i);
    if (row.collective == family && row.name == name) return static_cast<Algorithm>(i);
  }
  return std::nullopt;
}

Algorithm general_algorithm(Collective collective) {
  return listed_algorithm(collective, collective_row(collective).general);
}

std::optional<Algorithm> stand_in_for(const Method& method, const CollectiveCall& call,
                                      Spread spread) {
  const AlgorithmRow::Fallback& fallback = row_of(method.algorithm).fallback;
  if (fallback.applies == nullptr || !fallback.applies(method, call, spread)) return std::nullopt;
  return fallback.stand_in.empty() ? method.algorithm
                                   : listed_algorithm(call.kind, fallback.stand_in);
}

Algorithm able_to_run(Algorithm algorithm, const CollectiveCall& call, Spread spread) {
  if (!row_of(algorithm).fallback.even_if_named) return algorithm;
  return stand_in_for(default_method(algorithm), call, spread).value_or(algorithm);
}

void Task::choose_parts(const CollectiveRules& rules, Level level) {
  if (const auto choose = row_of(method.algorithm).parts) parts = choose(*this, rules, level);
}

void write_collective(Script& script) {
  const Task& task = script.task;
  // Libraries return at once from a call that moves nothing.
  if (task.size == Bytes() && task.kind != Collective::barrier &&
      task.kind != Collective::alltoallv)
    return;
  row_of(task.method.algorithm).write(script);
}

}  // namespace weft
