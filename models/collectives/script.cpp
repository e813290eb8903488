#include "models/collectives/script.hpp"

#include "models/collectives/hypercube.hpp"
#include "models/collectives/rings.hpp"
#include "models/collectives/scans.hpp"
#include "models/collectives/trees.hpp"

namespace weft {
namespace {

Span input_of(const Script& s) {
  return Span::whole(s.task.input, s.task.size);
}
Span output_of(const Script& s) {
  return Span::whole(s.task.output, s.task.size);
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
  if (s.task.method.algorithm == Algorithm::in_order_binary) return in_order_reduce(s, input_of(s));
  if (s.task.method.algorithm != Algorithm::rabenseifner) {
    return tree_reduce(s, s.task.method, input_of(s), s.task.output);
  }
  const Span sum = start_sum(s, s.self == 0 ? s.task.output : Buffer::accumulator);
  Hypercube cube(s, {.nearest_first = true, .keeps_even = true});
  const Blocks blocks(sum, s.task.element, cube.corners());
  cube.fold(sum);
  cube.halve(blocks);
  cube.gather(blocks);
}

void hypercube_allreduce(Script& s, bool halves) {
  const Span sum = start_sum(s, s.task.output);
  Hypercube cube(s, {.nearest_first = halves});
  cube.fold(sum);
  if (halves) {
    const Blocks blocks(sum, s.task.element, cube.corners());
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
      const Blocks blocks(start_sum(s, s.task.output), s.task.element, s.ranks);
      ring_reduce_scatter(s, blocks, method.segment);
      return ring_allgather(s, blocks);
    }
    case Algorithm::reduce_then_bcast:
      run_part(s, 0, Collective::reduce, s.task.size, s.task.input, s.task.output);
      return run_part(s, 1, Collective::bcast, s.task.size, s.task.output, s.task.output);
    case Algorithm::binomial_doubling:
      tree_reduce(s, default_method(Algorithm::binomial), input_of(s), s.task.output);
      return tree_bcast(s, method, output_of(s));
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
    case Algorithm::double_ring:
      return double_ring_barrier(s);
    default:
      return dissemination_barrier(s);
  }
}

/// Of all the ranks' blocks together.
Bytes total_of(const Task& task) {
  const bool is_block =
      task.kind == Collective::allgather || task.kind == Collective::reduce_scatter_block;
  return is_block ? task.size * task.team.size : task.size;
}

/// An allgatherv's blocks are taken to be as equal as they can be.
void allgather(Script& s) {
  const Algorithm algorithm = s.task.method.algorithm;
  const Span result = Span::whole(s.task.output, total_of(s.task));
  // Bruck's algorithm collects the blocks out of order, and turns them into place at the end.
  const Span work = algorithm == Algorithm::bruck ? result.in(Buffer::scratch) : result;
  const Blocks blocks(work, 1_B, s.ranks);
  const Span own = Span::whole(s.task.input, blocks[s.self].size);
  if (algorithm == Algorithm::linear) {
    linear_gather(s, own, blocks, 1);
    return tree_bcast(s, default_method(Algorithm::binomial), result);
  }
  if (algorithm == Algorithm::gather_then_bcast) {
    if (s.task.kind == Collective::allgatherv) {
      linear_gather(s, own, blocks, 1);
    } else {
      run_part(s, 0, Collective::gather, s.task.size, s.task.input, s.task.output);
    }
    return run_part(s, 1, Collective::bcast, result.size, s.task.output, s.task.output);
  }
  s.step([&] { s.copy(own, blocks[s.self]); });
  switch (algorithm) {
    case Algorithm::recursive_doubling:
      return doubling_allgather(s, blocks);
    case Algorithm::linear_nonblocking:
      return direct_allgather(s, blocks);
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
  const bool in_blocks = s.task.kind == Collective::reduce_scatter_block;
  const Bytes unit = in_blocks ? s.task.size : s.task.element;
  const Span input = Span::whole(s.task.input, total_of(s.task));
  const Span sum = input.in(Buffer::accumulator);
  const Blocks sums(sum, unit, s.ranks);
  const Span own = Span::whole(s.task.output, sums[s.self].size);
  switch (method.algorithm) {
    case Algorithm::pairwise:
      return pairwise_reduce_scatter(s, Blocks(input, unit, s.ranks), own);
    case Algorithm::ring:
      s.step([&] { s.copy(input, sum); });
      ring_reduce_scatter(s, sums, method.segment);
      return s.step([&] { s.copy(sums[s.self], own); });
    case Algorithm::binomial:
    case Algorithm::linear:
      tree_reduce(s, method, input, Buffer::accumulator);
      return linear_scatter(s, sums, own, 1);
    case Algorithm::reduce_then_scatter:
      run_part(s, 0, Collective::reduce, input.size, s.task.input, Buffer::accumulator);
      if (!in_blocks) return linear_scatter(s, sums, own, 1);
      return run_part(s, 1, Collective::scatter, own.size, Buffer::accumulator, s.task.output);
    default: {
      Hypercube cube(s, {.nearest_first = method.algorithm == Algorithm::butterfly});
      if (in_blocks && method.algorithm == Algorithm::butterfly && cube.corners() == s.ranks) {
        // Equal blocks can be laid out so that each rank ends with its own.
        s.step([&] { s.copy(input, sum, Action::Order::mirrored, s.ranks); });
        cube.halve(sums);
        return s.step([&] { s.copy(sums[cube.corner()], own); });
      }
      s.step([&] { s.copy(input, sum); });
      cube.fold(sum);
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
  if (s.task.method.algorithm == Algorithm::linear) return linear_gather(s, input_of(s), all, 1);
  if (s.task.method.algorithm == Algorithm::linear_nonblocking)
    return linear_gather(s, input_of(s), all, s.ranks);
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

void Task::choose_parts(const CollectiveRules& rules) {
  const auto choose = [&](Collective part, Bytes bytes) {
    const CollectiveCall call{
        .kind = part, .size = bytes, .element = static_cast<std::int32_t>(element.count())};
    return rules[part].choose(call, team.size);
  };
  // Only the root knows the sizes of unequal blocks, so libraries build no tree for them.
  const Method in_turn = default_method(Algorithm::linear);
  if (method.algorithm == Algorithm::reduce_then_bcast) {
    parts = {choose(Collective::reduce, size), choose(Collective::bcast, size)};
  } else if (method.algorithm == Algorithm::reduce_then_scatter) {
    parts = {choose(Collective::reduce, total_of(*this)),
             kind == Collective::reduce_scatter ? in_turn : choose(Collective::scatter, size)};
  } else if (method.algorithm == Algorithm::gather_then_bcast) {
    parts = {kind == Collective::allgatherv ? in_turn : choose(Collective::gather, size),
             choose(Collective::bcast, total_of(*this))};
  }
}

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
    case Collective::allgatherv:
      return allgather(script);
    case Collective::alltoall:
    case Collective::alltoallv:
      return alltoall(script);
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
      return reduce_scatter(script);
    case Collective::gather:
      return gather(script);
    case Collective::scatter:
      return scatter(script);
    case Collective::scan:
    case Collective::exscan:
      return script.task.method.algorithm == Algorithm::linear ? chain_scan(script)
                                                               : doubling_scan(script);
  }
}

}  // namespace weft
