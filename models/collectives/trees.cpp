#include "models/collectives/trees.hpp"

namespace weft {
namespace {

int floor_power_of_two(int n) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(n)));
}

/// One rank's neighbours in a tree rooted at rank 0. The nearest child is the first.
class Tree {
 public:
  Tree(const Script& s, TreeShape shape, int width = 0) : self_(s.self), ranks_(s.ranks) {
    switch (shape) {
      case TreeShape::binomial:
        k_nomial(2);
        break;
      case TreeShape::k_nomial:
        k_nomial(std::max(2, width));
        break;
      case TreeShape::binomial_doubling:
        binomial_doubling();
        break;
      case TreeShape::k_ary:
        k_ary(std::max(1, width));
        break;
      case TreeShape::binary:
        binary();
        break;
      case TreeShape::in_order_binary:
        in_order_binary();
        break;
      case TreeShape::chain:
        chains(width);
        break;
      case TreeShape::pipeline:
        chains(1);
        break;
      case TreeShape::linear:
        chains(ranks_ - 1);
    }
  }

  [[nodiscard]] bool is_root() const { return self_ == 0; }
  [[nodiscard]] int parent() const { return parent_; }
  [[nodiscard]] int children() const { return children_; }

  [[nodiscard]] int child(int index) const {
    if (radix_ == 0) return self_ + nearest_ + index * spacing_ + std::min(index, longer_);
    int distance = nearest_;
    for (; index >= radix_ - 1; index -= radix_ - 1) distance *= radix_;
    return self_ + distance * (index + 1);
  }

  /// A k-nomial tree serves its farthest level first, as that has the most ranks behind it.
  [[nodiscard]] int child_by_level(int turn) const {
    const int level = radix_ - 1;
    const int in_farthest = (children_ - 1) % level + 1;
    if (turn < in_farthest) return child(children_ - in_farthest + turn);
    turn -= in_farthest;
    return child(children_ - in_farthest - (turn / level + 1) * level + turn % level);
  }

 private:
  /// A rank's parent is the rank with its lowest non-zero digit cleared.
  void k_nomial(int radix) {
    radix_ = radix;
    for (std::int64_t digit = 1; digit < ranks_; digit *= radix) {
      if (const auto rest = static_cast<int>(self_ % (digit * radix)); rest != 0) {
        parent_ = self_ - rest;
        return;
      }
      children_ += std::min(radix - 1, static_cast<int>((ranks_ - 1 - self_) / digit));
    }
  }

  /// A rank's parent is the rank with its highest bit cleared, so the last hops are the longest.
  void binomial_doubling() {
    radix_ = 2;
    parent_ = self_ - floor_power_of_two(self_);
    nearest_ = std::max(1, 2 * floor_power_of_two(self_));
    children_ = doublings((ranks_ - self_ + nearest_ - 1) / nearest_);
  }

  /// Level by level, in the order of the ranks.
  void k_ary(int radix) {
    const std::int64_t first = std::min<std::int64_t>(std::int64_t{self_} * radix + 1, ranks_);
    parent_ = (self_ - 1) / radix;
    children_ = std::min(radix, ranks_ - static_cast<int>(first));
    nearest_ = static_cast<int>(first) - self_;
    spacing_ = 1;
  }

  /// Open MPI's numbering, which has the odd ranks on the left of the root and the even on its
  /// right.
  void binary() {
    const int level_width = floor_power_of_two(self_ + 1);
    nearest_ = spacing_ = level_width;
    children_ = std::min(2, (ranks_ - 1 - self_) / level_width);
    parent_ = self_ - level_width / 2;
    if (parent_ >= level_width - 1) parent_ -= level_width / 2;
  }

  /// A run of ranks is headed by its highest, and the lower half of it is the second subtree.
  /// The root stands for the highest of all, so the run is from 1 to the number of ranks.
  void in_order_binary() {
    const int place = is_root() ? ranks_ : self_;
    int first = 1;
    int head = ranks_;
    const auto lower_head = [&] { return first + (head - first + 1) / 2 - 1; };
    while (head != place) {
      parent_ = head % ranks_;
      const int lower = lower_head();
      if (place > lower) first = lower + 1;
      head = place > lower ? head - 1 : lower;
    }
    children_ = std::min(2, head - first);
    nearest_ = head - 1 - self_;
    spacing_ = lower_head() - (head - 1);
  }

  /// Chains of consecutive ranks, the longer ones first, hang from the root.
  void chains(int count) {
    if (ranks_ == 1) return;
    count = std::clamp(count, 1, ranks_ - 1);
    spacing_ = (ranks_ - 1) / count;
    longer_ = (ranks_ - 1) % count;
    if (is_root()) {
      children_ = count;
      return;
    }
    const int in_longer = longer_ * (spacing_ + 1);
    const int length = self_ <= in_longer ? spacing_ + 1 : spacing_;
    const int link = (self_ - 1 - (self_ <= in_longer ? 0 : in_longer)) % length;
    parent_ = link == 0 ? 0 : self_ - 1;
    children_ = link + 1 < length ? 1 : 0;
  }

  int self_;
  int ranks_;
  int parent_ = 0;
  int children_ = 0;
  int nearest_ = 1;  // the distance to the first child
  int radix_ = 0;    // if not 0, distances grow by powers of this
  int spacing_ = 0;  // else by this, and by one more for the first `longer_`
  int longer_ = 0;
};

/// Passes each segment on while the next arrives. `part_of(rank)` is what that rank is to get.
template <class PartOf>
void pipeline_down(Script& s, TreeShape shape, const Method& method, Action::Send how,
                   PartOf part_of) {
  const Tree tree(s, shape, method.width);
  const Bytes segment = method.segment;
  const std::int64_t segments = part_of(tree.is_root() ? 1 : s.self).segments(segment);
  s.steps(segments + 1, [&](std::int64_t step) {
    if (!tree.is_root() && step < segments) {
      s.receive(tree.parent(), part_of(s.self).segment(step, segment));
    }
    for (int i = 0; step > 0 && i < tree.children(); ++i) {
      const int child = shape == TreeShape::k_nomial ? tree.child_by_level(i) : tree.child(i);
      const Span part = part_of(child);
      if (step <= part.segments(segment)) s.send(child, part.segment(step - 1, segment), how);
    }
  });
}

/// Receives, then serves one child after another with blocking sends, the farthest first.
void binomial_bcast(Script& s, Span data, Bytes segment) {
  const Tree tree(s, TreeShape::binomial);
  const int turns = 1 + tree.children();
  s.steps(data.segments(segment) * turns, [&](std::int64_t step) {
    const Span part = data.segment(step / turns, segment);
    const auto turn = static_cast<int>(step % turns);
    if (turn > 0) {
      s.send(tree.child(tree.children() - turn), part);
    } else if (!tree.is_root()) {
      s.receive(tree.parent(), part);
    }
  });
}

int subtree_of(int rank, int ranks) {
  return rank == 0 ? ranks : std::min(rank & -rank, ranks - rank);
}

/// The blocks of a user's buffer are in the communicator's order, whichever rank is the root.
Span block_of(const Script& s, const Blocks& blocks, int rank) {
  return blocks[rank + s.task.team.origin];
}

/// The root deals with the other ranks, `width` in each step.
template <class Body>
void in_batches(Script& s, int width, Body body) {
  s.steps((s.ranks + width - 2) / width, [&](int step) {
    const int first = 1 + step * width;
    for (int rank = first; rank < std::min(first + width, s.ranks); ++rank) body(rank);
  });
}

/// The cells of a shared buffer, through which the segments of some data pass in turn.
class Cells {
 public:
  Cells(const Method& method, Span data)
      : data_(data),
        segment_(method.segment),
        count_(std::max(1, method.cells)),
        length_(part(0).size) {}

  [[nodiscard]] std::int64_t segments() const { return data_.segments(segment_); }
  [[nodiscard]] Span part(std::int64_t index) const { return data_.segment(index, segment_); }
  [[nodiscard]] Span cell(std::int64_t index) const {
    return Span::whole(Buffer::shared, length_ * std::min(count_, segments()))
        .part(length_ * (index % count_), part(index).size);
  }
  /// A writer does not wait for its last segments to be read, so cells stay in use from one call
  /// to the next. This waits until the ranks from `first` to before `end` have left one free.
  void claim(Script& s, int first, int end) const {
    if (data_.empty()) return;
    for (int reader = first; reader < end; ++reader) s.claim(reader, static_cast<int>(count_));
    s.wait();
  }
  void release(Script& s, int writer) const {
    if (!data_.empty()) s.release(writer);
  }

 private:
  Span data_;
  Bytes segment_;
  std::int64_t count_;
  Bytes length_;
};

void signal_children(Script& s, const Tree& tree) {
  for (int i = 0; i < tree.children(); ++i) s.signal(tree.child(i));
}

}  // namespace

void tree_bcast(Script& s, TreeShape shape, const Method& method, Span data) {
  if (shape == TreeShape::binomial) return binomial_bcast(s, data, method.segment);
  pipeline_down(s, shape, method, Action::Send::immediate, [&](int) { return data; });
}

void split_binary_bcast(Script& s) {
  const Blocks halves(Span::whole(s.task.output, s.task.size), 1_B, 2);
  const auto half_of = [&](int rank) { return halves[1 - rank % 2]; };
  pipeline_down(s, TreeShape::binary, s.task.method, Action::Send::plain, half_of);
  s.step([&] {
    // With an even number of ranks the last has no opposite, and turns to the root.
    const int last = s.ranks - 1;
    if (s.self == 0) {
      if (last % 2 == 1) s.send(last, halves[1]);
    } else if (s.self == last && last % 2 == 1) {
      s.receive(0, halves[1]);
    } else {
      const int opposite = s.self % 2 == 1 ? s.self + 1 : s.self - 1;
      s.receive(opposite, half_of(opposite));
      s.send(opposite, half_of(s.self));
    }
  });
}

void tree_reduce(Script& s, TreeShape shape, const Method& method, Span input,
                 std::int32_t output) {
  const Tree tree(s, shape, method.width);
  const Span sum = input.in(tree.is_root() ? output : Buffer::accumulator);
  const std::int64_t segments = input.segments(method.segment);
  if (s.ranks == 1) return s.step([&] { s.copy(input, sum); });
  if (tree.children() == 0) {
    return s.steps(
        segments, [&](std::int64_t i) { s.send(tree.parent(), input.segment(i, method.segment)); });
  }

  // One arrival is reduced while the next is received, so there are two places for them. The first
  // child's lands where the sum is kept, which saves copying the rank's own input there.
  const Bytes longest = input.segment(0, method.segment).size;
  const Span landing = Span::whole(Buffer::scratch, longest * 2);
  const auto segment_of = [&](Span all, std::int64_t arrival) {
    return all.segment(arrival / tree.children(), method.segment);
  };
  const auto lands_in_sum = [&](std::int64_t arrival) {
    return arrival % tree.children() == 0 && input.buffer.id != sum.buffer.id;
  };
  const auto place_of = [&](std::int64_t arrival) {
    const Span part = segment_of(sum, arrival);
    return lands_in_sum(arrival) ? part : landing.part(longest * (arrival % 2), part.size);
  };
  const std::int64_t arrivals = segments * tree.children();
  // A linear reduce has one place for arrivals, and the others a third for a sum that they pass on.
  const int places = arrivals > 1 && shape != TreeShape::linear ? 2 : 1;
  s.allocate(places + (segments == 1 && !tree.is_root() ? 1 : 0), longest);
  s.steps(arrivals + 1, [&](std::int64_t step) {
    const auto child = static_cast<int>(step % tree.children());
    if (step < arrivals) s.receive(tree.child(child), place_of(step));
    if (step == 0) return;
    const std::int64_t last = step - 1;
    s.reduce(lands_in_sum(last) ? segment_of(input, last) : place_of(last), segment_of(sum, last));
    if (child == 0 && !tree.is_root()) s.send(tree.parent(), segment_of(sum, last));
  });
}

void in_order_reduce(Script& s) {
  const Span input = Span::whole(s.task.input, s.task.size);
  const Team& team = s.task.team;
  const int last = team.wrap(s.ranks - 1 - team.origin);
  Task from_last = s.task;
  from_last.team = {team.members, s.ranks, team.wrap(s.self + team.origin), s.ranks - 1};
  s.include(from_last, [&](Script& inner) {
    tree_reduce(inner, TreeShape::in_order_binary, s.task.method, input,
                last == 0 ? s.task.output : Buffer::accumulator);
  });
  if (last == 0) return;
  if (s.self == last) s.step([&] { s.send(0, input.in(Buffer::accumulator)); });
  if (s.self == 0) s.step([&] { s.receive(last, input.in(s.task.output)); });
}

void shared_bcast(Script& s, const Method& method, Span data) {
  if (s.ranks == 1) return;
  const Tree tree(s, TreeShape::k_nomial, method.width);
  const Cells cells(method, data);
  s.steps(cells.segments(), [&](std::int64_t i) {
    if (tree.is_root()) {
      cells.claim(s, 1, s.ranks);
      s.copy(cells.part(i), cells.cell(i));
      return signal_children(s, tree);
    }
    s.await(tree.parent());
    s.wait();
    signal_children(s, tree);
    s.read(Action::Kind::copy, 0, cells.cell(i), cells.part(i));
    cells.release(s, 0);
  });
}

void shared_reduce(Script& s, const Method& method, Span input, std::int32_t output) {
  const Tree tree(s, TreeShape::k_nomial, method.width);
  const Cells cells(method, input);
  s.steps(cells.segments(), [&](std::int64_t i) {
    const Span sum = tree.is_root() ? cells.part(i).in(output) : cells.cell(i);
    if (!tree.is_root()) cells.claim(s, tree.parent(), tree.parent() + 1);
    s.copy(cells.part(i), sum);
    // The farther a child, the more levels it has below it, and the later it is ready.
    const int level = std::max(2, method.width) - 1;
    for (int first = 0; first < tree.children(); first += level) {
      const int end = std::min(first + level, tree.children());
      for (int child = first; child < end; ++child) s.await(tree.child(child));
      s.wait();
      for (int child = first; child < end; ++child) {
        s.read(Action::Kind::reduce, tree.child(child), cells.cell(i), sum);
        cells.release(s, tree.child(child));
      }
    }
    if (!tree.is_root()) s.signal(tree.parent());
  });
}

void sliced_reduce(Script& s, bool for_all) {
  using enum Action::Kind;
  const Method& method = s.task.method;
  const Span input = Span::whole(s.task.input, s.task.size);
  const Bytes longest = input.segment(0, method.segment).size;
  const Span cells = Span::whole(Buffer::shared, longest * 2);
  const auto meet = [&] {
    shared_reduce(s, method, {}, s.task.output);
    shared_bcast(s, method, {});
  };
  s.repeat(input.segments(method.segment), [&](std::int64_t i) {
    const Span part = input.segment(i, method.segment);
    const Span laid_out = cells.part(Bytes(), part.size);
    const Blocks terms(laid_out, s.task.element, s.ranks);
    const Blocks sums(cells.part(longest, part.size), s.task.element, s.ranks);
    const Blocks results(part.in(s.task.output), s.task.element, s.ranks);
    s.step([&] { s.copy(part, laid_out); });
    meet();
    s.step([&] {
      for (int k = 0; k < s.ranks; ++k)
        s.read(k == 0 ? copy : reduce, s.self + k, terms[s.self], sums[s.self]);
    });
    meet();
    s.step([&] {
      for (int k = 0; k < s.ranks && (for_all || s.self == 0); ++k)
        s.read(copy, s.self + k, sums[s.self + k], results[s.self + k]);
    });
  });
}

int binomial_subtree(const Script& s) {
  return subtree_of(s.self, s.ranks);
}

void binomial_scatter(Script& s, const Blocks& blocks, int shift) {
  const Tree tree(s, TreeShape::binomial);
  const auto under = [&](int rank) { return blocks.run(rank + shift, subtree_of(rank, s.ranks)); };
  if (!tree.is_root()) s.step([&] { s.receive_unless_empty(tree.parent(), under(s.self)); });
  s.steps(tree.children(), [&](int step) {
    const int child = tree.child(tree.children() - 1 - step);
    s.send_unless_empty(child, under(child));
  });
}

void binomial_gather(Script& s, const Blocks& blocks, int shift) {
  const Tree tree(s, TreeShape::binomial);
  const auto under = [&](int rank) { return blocks.run(rank + shift, subtree_of(rank, s.ranks)); };
  s.steps(tree.children(), [&](int step) { s.receive(tree.child(step), under(tree.child(step))); });
  if (!tree.is_root()) s.step([&] { s.send(tree.parent(), under(s.self)); });
}

void linear_scatter(Script& s, const Blocks& blocks, Span own, int width) {
  if (s.self != 0) return s.step([&] { s.receive_unless_empty(0, own); });
  s.step([&] { s.copy(block_of(s, blocks, 0), own); });
  in_batches(s, width, [&](int rank) { s.send_unless_empty(rank, block_of(s, blocks, rank)); });
}

void linear_gather(Script& s, Span own, const Blocks& blocks, int width) {
  if (s.self != 0) return s.step([&] { s.send_unless_empty(0, own); });
  in_batches(s, width, [&](int rank) { s.receive_unless_empty(rank, block_of(s, blocks, rank)); });
  s.step([&] { s.copy(own, block_of(s, blocks, 0)); });
}

void synchronised_gather(Script& s) {
  const Span own = Span::whole(s.task.input, s.task.size);
  const Blocks blocks = Blocks::equal(s.task.output, s.task.size, s.ranks);
  const Bytes first = own.segment(0, s.task.method.segment).size;
  const auto head = [&](Span block) { return block.part(Bytes(), first); };
  const auto tail = [&](Span block) { return block.part(first, block.size); };
  const Span go_ahead = Span::whole(Buffer::scratch, Bytes());
  if (s.self != 0) {
    return s.step([&] {
      s.receive(0, go_ahead);
      s.wait();
      s.send(0, head(own));
      s.wait();
      s.send(0, tail(own));
    });
  }
  s.steps(s.ranks, [&](int previous) {
    if (const int rank = previous + 1; rank < s.ranks) {
      s.receive(rank, head(block_of(s, blocks, rank)));
      s.send(rank, go_ahead);
    }
    if (previous > 0) s.receive(previous, tail(block_of(s, blocks, previous)));
  });
  s.step([&] { s.copy(own, block_of(s, blocks, 0)); });
}

}  // namespace weft
