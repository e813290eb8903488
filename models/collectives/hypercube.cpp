#include "models/collectives/hypercube.hpp"

namespace weft {
namespace {

/// The first of the aligned run of `width` corners, a power of two, that `corner` is in.
int run_start(int corner, int width) {
  return corner & -width;
}

}  // namespace

Hypercube::Hypercube(Script& script, Shape shape)
    : s_(script),
      shape_(shape),
      dimensions_(doublings(script.ranks + 1) - 1),
      folded_(script.ranks - corners()) {
  const int corner = mirrored(share_holder(s_.self));
  if (rank_at(corner) == s_.self) corner_ = corner;
}

int Hypercube::mirrored(int corner) const {
  if (!shape_.nearest_first) return corner;
  int image = 0;
  for (int bit = 0; bit < dimensions_; ++bit) image = image << 1 | (corner >> bit & 1);
  return image;
}

int Hypercube::rank_at(int corner) const {
  const int index = mirrored(corner);
  return first_share(index) + (index < folded_ && !shape_.keeps_even ? 1 : 0);
}

Span Hypercube::shares(const Blocks& blocks, int corner, int count) const {
  return blocks.run(first_share(corner), first_share(corner + count) - first_share(corner));
}

void Hypercube::fold(Span sum) {
  if (s_.self >= 2 * folded_) return;
  s_.step([&] {
    if (corner_ < 0) return s_.send(s_.self ^ 1, sum);
    s_.receive(s_.self ^ 1, sum.in(Buffer::scratch));
    s_.wait();
    s_.reduce(sum.in(Buffer::scratch), sum);
  });
}

void Hypercube::unfold(Span sum) {
  if (s_.self >= 2 * folded_) return;
  s_.step([&] {
    if (corner_ < 0) return s_.receive(s_.self ^ 1, sum);
    s_.send(s_.self ^ 1, sum);
  });
}

void Hypercube::exchange_whole(Span sum, int dimensions) {
  s_.steps((steps() + dimensions - 1) / dimensions, [&](int step) {
    const int done = step * dimensions;
    const int partners = (1 << std::min(dimensions, dimensions_ - done)) - 1;
    const Span landing = Span::whole(Buffer::scratch, sum.size * partners);
    for (int i = 0; i < partners; ++i) {
      const int partner = rank_at(corner_ ^ (i + 1) << done);
      s_.receive(partner, landing.segment(i, sum.size));
      s_.send(partner, sum);
    }
    s_.wait();
    for (int i = 0; i < partners; ++i) s_.reduce(landing.segment(i, sum.size), sum);
  });
}

void Hypercube::swap_and_reduce(int corner, Span given, Span kept) {
  const int partner = rank_at(corner);
  s_.receive_unless_empty(partner, kept.in(Buffer::scratch));
  s_.send_unless_empty(partner, given);
  s_.wait();
  s_.reduce(kept.in(Buffer::scratch), kept);
}

template <class Run>
void Hypercube::halve_runs(Run run) {
  s_.steps(steps(), [&](int step) {
    const int width = corners() >> (step + 1);
    const int other = corner_ ^ width;
    swap_and_reduce(other, run(run_start(other, width), width),
                    run(run_start(corner_, width), width));
  });
}

void Hypercube::halve(const Blocks& blocks) {
  halve_runs([&](int first, int count) { return blocks.run(first, count); });
}

void Hypercube::halve_shares(const Blocks& blocks) {
  halve_runs([&](int first, int count) { return shares(blocks, first, count); });
}

void Hypercube::double_up(const Blocks& blocks) {
  s_.steps(steps(), [&](int step) {
    const int width = 1 << step;
    const int other = corner_ ^ width;
    s_.receive_unless_empty(rank_at(other), blocks.run(run_start(other, width), width));
    s_.send_unless_empty(rank_at(other), blocks.run(run_start(corner_, width), width));
  });
}

void Hypercube::gather(const Blocks& blocks) {
  s_.steps(steps(), [&](int step) {
    const int width = 1 << step;
    const int other = corner_ ^ width;
    if (corner_ % width != 0) return;
    if (other < corner_) return s_.send_unless_empty(rank_at(other), blocks.run(corner_, width));
    s_.receive_unless_empty(rank_at(other), blocks.run(other, width));
  });
}

void Hypercube::double_shares(const Blocks& blocks) {
  s_.steps(steps(), [&](int step) {
    const int width = 1 << step;
    // A corner sends all but the shares of the corners that it has heard from.
    const auto sent_by = [&](int corner) {
      const int first = first_share(run_start(corner, width));
      const int end = first_share(run_start(corner, width) + width);
      return blocks.run(end, s_.ranks - (end - first));
    };
    swap_and_reduce(corner_ ^ width, sent_by(corner_), sent_by(corner_ ^ width));
  });
}

void Hypercube::deliver_shares(const Blocks& blocks, Span own) {
  s_.step([&] {
    const int holder = rank_at(share_holder(s_.self));
    if (holder != s_.self) s_.receive_unless_empty(holder, own);
    if (corner_ < 0) return;
    for (int rank = first_share(corner_); rank < first_share(corner_ + 1); ++rank) {
      if (rank == s_.self) {
        s_.copy(blocks[rank], own);
      } else {
        s_.send_unless_empty(rank, blocks[rank]);
      }
    }
  });
}

}  // namespace weft
