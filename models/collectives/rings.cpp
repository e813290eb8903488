#include "models/collectives/rings.hpp"

#include "models/collectives/algorithms.hpp"
#include "models/collectives/empty_blocks.hpp"

namespace weft {
namespace {

Span sent_to(const Script& s, int rank) {
  const Task& task = s.task;
  if (task.sizes == nullptr)
    return Span::whole(task.input, task.size * s.ranks).segment(rank, task.size);
  return {{task.input, task.size}, Bytes(), (*task.sizes)[static_cast<std::size_t>(rank)]};
}

/// In an alltoallv, a rank is taken to fill as much of its receive buffer as it sends.
Span received_from(const Script& s, int rank) {
  Span block = sent_to(s, rank).in(s.task.output);
  if (s.task.kind == Collective::alltoallv) block.size = Bytes::limit();
  return block;
}

/// Whether a receive has to be posted for the block from `rank`, if empty ones are left out.
bool may_receive_from(const Script& s, int rank) {
  const Task& task = s.task;
  if (task.empty_blocks != nullptr) return !task.empty_blocks->meet(rank, s.self);
  if (task.received == nullptr) return task.size > Bytes();
  return (*task.received)[static_cast<std::size_t>(rank)] > Bytes();
}

void declare_empty_blocks(Script& s) {
  for (int rank = 0; rank < s.ranks; ++rank) {
    if (sent_to(s, rank).empty() && s.task.empty_blocks->meet(s.self, rank)) s.withdraw(rank);
  }
}

}  // namespace

void ring_allgather(Script& s, const Blocks& blocks) {
  s.steps(s.ranks - 1, [&](int step) {
    s.receive(s.self - 1, blocks[s.self - step - 1]);
    s.send(s.self + 1, blocks[s.self - step]);
  });
}

void bruck_allgather(Script& s, const Blocks& blocks) {
  s.steps(doublings(s.ranks), [&](int step) {
    const int distance = 1 << step;
    const int count = std::min(distance, s.ranks - distance);
    s.receive(s.self + distance, blocks.run(s.self + distance, count));
    s.send(s.self - distance, blocks.run(s.self, count));
  });
}

void neighbour_allgather(Script& s, const Blocks& blocks) {
  const int mate = s.self ^ 1;
  const int inward = mate - s.self;
  const auto pair_got_in = [&](int step) {
    const int pairs_away = step % 2 == 0 ? step / 2 : -(step + 1) / 2;
    return blocks.run(std::min(s.self, mate) + 2 * inward * pairs_away, 2);
  };
  s.steps(s.ranks / 2, [&](int step) {
    const int neighbour = step % 2 == 0 ? mate : s.self - inward;
    s.receive(neighbour, step == 0 ? blocks[mate] : pair_got_in(step));
    s.send(neighbour, step == 0 ? blocks[s.self] : pair_got_in(step - 1));
  });
}

void sparbit_allgather(Script& s, const Blocks& blocks) {
  s.steps(doublings(s.ranks), [&](int step) {
    const int distance = 1 << (doublings(s.ranks) - 1 - step);
    for (int back = distance; back < s.ranks; back += 2 * distance) {
      s.receive(s.self - distance, blocks[s.self - back]);
      s.send(s.self + distance, blocks[s.self + distance - back]);
    }
  });
}

void direct_allgather(Script& s, const Blocks& blocks) {
  s.step([&] {
    for (int rank = 0; rank < s.ranks; ++rank) {
      if (rank == s.self) continue;
      s.receive(rank, blocks[rank]);
      s.send(rank, blocks[s.self]);
    }
  });
}

void ring_reduce_scatter(Script& s, const Blocks& sums, Bytes segment) {
  const int hops = s.ranks - 1;
  const Span landing = Span::whole(Buffer::scratch, sums[0].segment(0, segment).size);
  s.steps(sums[0].segments(segment) * hops, [&](std::int64_t step) {
    const int block = s.self - 1 - static_cast<int>(step % hops);
    const Span sum = sums[block - 1].segment(step / hops, segment);
    const Span arrival = landing.part(Bytes(), sum.size);
    s.receive(s.self - 1, arrival);
    s.send(s.self + 1, sums[block].segment(step / hops, segment));
    s.wait();
    s.reduce(arrival, sum);
  });
}

void pairwise_reduce_scatter(Script& s, const Blocks& input, Span own) {
  s.step([&] { s.copy(input[s.self], own); });
  s.steps(s.ranks - 1, [&](int step) {
    const int distance = step + 1;
    s.receive(s.self - distance, own.in(Buffer::scratch));
    s.send(s.self + distance, input[s.self + distance]);
    s.wait();
    s.reduce(own.in(Buffer::scratch), own);
  });
}

void dissemination_barrier(Script& s) {
  s.steps(doublings(s.ranks), [&](int step) {
    s.receive(s.self - (1 << step), Span::whole(s.task.output, Bytes()));
    s.send(s.self + (1 << step), Span::whole(s.task.input, Bytes()));
  });
}

void double_ring_barrier(Script& s) {
  const Span token = Span::whole(Buffer::scratch, Bytes());
  s.steps(s.ranks > 1 ? 4 : 0, [&](int step) {
    const bool sends = (step % 2 == 0) == (s.self == 0);
    using enum Action::Send;
    if (sends) return s.send(s.self + 1, token, step >= 2 ? synchronous : plain);
    s.receive(s.self - 1, token);
  });
}

void direct_alltoall(Script& s, int width) {
  const Team& team = s.task.team;
  const bool skips = row_of(s.task.method.algorithm).skips_empty_blocks;
  width = std::clamp(width, 1, s.ranks);
  s.step([&] {
    if (skips && s.task.empty_blocks != nullptr) declare_empty_blocks(s);
    s.copy(sent_to(s, s.self), received_from(s, s.self));
  });
  s.steps((s.ranks + width - 2) / width, [&](int step) {
    const int nearest = 1 + step * width;
    const int end = std::min(nearest + width, s.ranks);
    for (int distance = nearest; distance < end; ++distance) {
      const int from = team.wrap(s.self - distance);
      if (!skips || may_receive_from(s, from)) s.receive(from, received_from(s, from));
    }
    for (int distance = nearest; distance < end; ++distance) {
      const Span block = sent_to(s, team.wrap(s.self + distance));
      if (!skips || !block.empty()) s.send(s.self + distance, block);
    }
  });
}

void bruck_alltoall(Script& s) {
  using Order = Action::Order;
  const Bytes block = s.task.size;
  // Block i of `work` has i ranks still to go, and moves at each bit that is set in i.
  const Span work = Span::whole(Buffer::accumulator, block * s.ranks);
  const Span packed = work.in(Buffer::scratch);
  const auto turned = [&](std::int32_t id, int first) {
    return Span{{id, work.size}, block * first, work.size};
  };
  s.allocate(1, work.size);
  s.step([&] { s.copy(turned(s.task.input, s.self), work); });
  s.steps(doublings(s.ranks), [&](int step) {
    const int distance = 1 << step;
    const int count =
        s.ranks / (2 * distance) * distance + std::max(0, s.ranks % (2 * distance) - distance);
    const Span moving{work.buffer, block * distance, block * count};
    const Span outgoing = packed.segment(0, moving.size);
    const Span incoming = packed.segment(1, moving.size);
    s.copy(moving, outgoing, Order::pack, count);
    s.receive(s.self - distance, incoming);
    s.send(s.self + distance, outgoing);
    s.wait();
    s.copy(incoming, moving, Order::unpack, count);
  });
  s.step([&] { s.copy(work, turned(s.task.output, s.self + 1), Order::reversed, s.ranks); });
}

}  // namespace weft
