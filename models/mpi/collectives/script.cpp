#include "models/mpi/collectives/script.hpp"

#include "models/mpi/collectives/hypercube.hpp"
#include "models/mpi/collectives/rings.hpp"
#include "models/mpi/collectives/trees.hpp"

namespace weft {
namespace {

Span input_of(const Script& s) {
  return Span::whole(s.task.input, s.task.size);
}
Span output_of(const Script& s) {
  return Span::whole(s.task.output, s.task.size);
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

void bcast(Script& s) {
  const Span data = output_of(s);
  const Algorithm algorithm = s.task.method.algorithm;
  if (algorithm == Algorithm::split_binary) return split_binary_bcast(s, data);
  if (algorithm != Algorithm::scatter_doubling && algorithm != Algorithm::scatter_ring) {
    return tree_bcast(s, s.task.method, data);
  }
  const Blocks blocks(data, Bytes(ceil_div(data.size, Bytes(s.ranks))), s.ranks);
  binomial_scatter(s, blocks, 0);
  if (algorithm == Algorithm::scatter_ring) return ring_allgather(s, blocks);
  doubling_allgather(s, blocks);
}

void reduce(Script& s) {
  if (s.task.method.algorithm != Algorithm::rabenseifner) {
    return tree_reduce(s, s.task.method, input_of(s), s.task.output);
  }
  const Span sum = start_sum(s, s.self == 0 ? s.task.output : accumulator);
  Hypercube cube(s, {.nearest_first = true, .keeps_even = true});
  const Blocks blocks(sum, reduced_element, cube.corners());
  cube.fold(sum);
  cube.halve(blocks);
  cube.gather(blocks);
}

void hypercube_allreduce(Script& s, bool halves) {
  const Span sum = start_sum(s, s.task.output);
  Hypercube cube(s, {.nearest_first = halves});
  cube.fold(sum);
  if (halves) {
    const Blocks blocks(sum, reduced_element, cube.corners());
    cube.halve(blocks);
    cube.double_up(blocks);
  } else {
    cube.exchange_whole(sum);
  }
  cube.unfold(sum);
}

void allreduce(Script& s) {
  const Method& method = s.task.method;
  switch (method.algorithm) {
    case Algorithm::recursive_doubling:
      return hypercube_allreduce(s, false);
    case Algorithm::rabenseifner:
      return hypercube_allreduce(s, true);
    case Algorithm::ring:
    case Algorithm::segmented_ring: {
      const Blocks blocks(start_sum(s, s.task.output), reduced_element, s.ranks);
      ring_reduce_scatter(s, blocks, method.segment);
      return ring_allgather(s, blocks);
    }
    default:
      tree_reduce(s, method, input_of(s), s.task.output);
      tree_bcast(s, method, output_of(s));
  }
}

void barrier(Script& s) {
  switch (s.task.method.algorithm) {
    case Algorithm::recursive_doubling:
    case Algorithm::binomial:
    case Algorithm::linear:
      return allreduce(s);  // of no bytes
    default:
      return dissemination_barrier(s);
  }
}

void allgather(Script& s) {
  const Algorithm algorithm = s.task.method.algorithm;
  const Span result = Span::whole(s.task.output, s.task.size * s.ranks);
  // Bruck's algorithm collects the blocks out of order, and turns them into place at the end.
  const Span work = algorithm == Algorithm::bruck ? result.in(Buffer::scratch) : result;
  const Blocks blocks(work, s.task.size, s.ranks);
  if (algorithm == Algorithm::linear) {
    linear_gather(s, input_of(s), blocks);
    return tree_bcast(s, default_method(Algorithm::binomial), result);
  }
  s.step([&] { s.copy(input_of(s), blocks[s.self]); });
  switch (algorithm) {
    case Algorithm::recursive_doubling:
      return doubling_allgather(s, blocks);
    case Algorithm::neighbour_exchange:
      return neighbour_allgather(s, blocks);
    case Algorithm::bruck:
      bruck_allgather(s, blocks);
      return s.step([&] { s.copy(work, result); });
    default:
      return ring_allgather(s, blocks);
  }
}

void alltoall(Script& s) {
  switch (s.task.method.algorithm) {
    case Algorithm::bruck:
      return bruck_alltoall(s);
    case Algorithm::linear:
      return direct_alltoall(s, s.ranks);
    case Algorithm::scattered:
    case Algorithm::linear_sync:
      return direct_alltoall(s, s.task.method.width);
    default:
      return direct_alltoall(s, 1);
  }
}

void reduce_scatter(Script& s) {
  const Method& method = s.task.method;
  const Blocks sums(input_of(s).in(accumulator), reduced_element, s.ranks);
  const Span own = Span::whole(s.task.output, sums[s.self].size);
  switch (method.algorithm) {
    case Algorithm::pairwise:
      return pairwise_reduce_scatter(s, Blocks(input_of(s), reduced_element, s.ranks), own);
    case Algorithm::ring:
      start_sum(s, accumulator);
      ring_reduce_scatter(s, sums, method.segment);
      return s.step([&] { s.copy(sums[s.self], own); });
    case Algorithm::binomial:
    case Algorithm::linear:
      tree_reduce(s, method, input_of(s), accumulator);
      return linear_scatter(s, sums, own, 1);
    default: {
      Hypercube cube(s, {.nearest_first = method.algorithm == Algorithm::butterfly});
      cube.fold(start_sum(s, accumulator));
      if (method.algorithm == Algorithm::recursive_doubling) {
        cube.double_shares(sums);
      } else {
        cube.halve_shares(sums);
      }
      cube.deliver_shares(sums, own);
    }
  }
}

/// Where a rank of a binomial gather or scatter keeps the blocks of its subtree, its own first. A
/// leaf needs only its `own` buffer, and a root that is rank 0 only the buffer for `all` ranks.
Blocks subtree_blocks(const Script& s, std::int32_t own, std::int32_t all) {
  const int count = binomial_subtree(s);
  std::int32_t buffer = count == 1 ? own : Buffer::scratch;
  if (s.self == 0 && s.task.team.origin == 0) buffer = all;
  return Blocks::equal(buffer, s.task.size, count);
}

void gather(Script& s) {
  const Blocks all = Blocks::equal(s.task.output, s.task.size, s.ranks);
  if (s.task.method.algorithm == Algorithm::linear) return linear_gather(s, input_of(s), all);
  if (s.task.method.algorithm == Algorithm::linear_sync)
    return synchronised_gather(s, input_of(s), all);
  const Blocks held = subtree_blocks(s, s.task.input, s.task.output);
  s.step([&] { s.copy(input_of(s), held[0]); });
  binomial_gather(s, held, -s.self);
  if (s.self == 0)
    s.step([&] { s.copy(held.run(0, s.ranks), all.run(s.task.team.origin, s.ranks)); });
}

void scatter(Script& s) {
  const Blocks all = Blocks::equal(s.task.input, s.task.size, s.ranks);
  if (s.task.method.algorithm != Algorithm::binomial) {
    const int width = s.task.method.algorithm == Algorithm::linear ? 1 : s.ranks;
    return linear_scatter(s, all, output_of(s), width);
  }
  const Blocks held = subtree_blocks(s, s.task.output, s.task.input);
  if (s.self == 0)
    s.step([&] { s.copy(all.run(s.task.team.origin, s.ranks), held.run(0, s.ranks)); });
  binomial_scatter(s, held, -s.self);
  s.step([&] { s.copy(held[0], output_of(s)); });
}

}  // namespace

void write_collective(Script& script) {
  const Collective kind = script.task.kind;
  // Libraries return at once from a call that moves nothing.
  if (script.task.size == Bytes() && kind != Collective::barrier && kind != Collective::alltoallv)
    return;
  switch (kind) {
    case Collective::barrier:
      return barrier(script);
    case Collective::bcast:
      return bcast(script);
    case Collective::reduce:
      return reduce(script);
    case Collective::allreduce:
      return allreduce(script);
    case Collective::allgather:
      return allgather(script);
    case Collective::alltoall:
    case Collective::alltoallv:
      return alltoall(script);
    case Collective::reduce_scatter:
      return reduce_scatter(script);
    case Collective::gather:
      return gather(script);
    case Collective::scatter:
      return scatter(script);
  }
}

}  // namespace weft
