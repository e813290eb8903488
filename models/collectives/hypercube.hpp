#pragma once

#include "models/collectives/script.hpp"

namespace weft {

/// The building blocks of the halving and doubling algorithms, in which a power of two of ranks
/// pair off along one dimension after another. Of the first ranks, one in two is folded into its
/// neighbour until a power of two is left. Those left each hold a corner.
class Hypercube {
 public:
  struct Shape {
    /// Halve the vector between neighbours first, so that the longest messages go the least far.
    bool nearest_first = false;
    /// A rooted collective must keep rank 0; the others keep the odd ranks.
    bool keeps_even = false;
  };

  Hypercube(Script& script, Shape shape);

  [[nodiscard]] int corners() const { return 1 << dimensions_; }

  /// The caller's; -1 if it has none.
  [[nodiscard]] int corner() const { return corner_; }

  /// Ranks without a corner hand over their `sum`, or get the result in it.
  void fold(Span sum);
  void unfold(Span sum);

  /// Every corner ends with the whole sum, by exchanges along so many `dimensions` at once.
  void exchange_whole(Span sum, int dimensions = 1);

  // `blocks` has a block for each corner.

  /// Every corner ends with the sum of its own block.
  void halve(const Blocks& blocks);
  /// Every corner ends with every block.
  void double_up(const Blocks& blocks);
  /// Rank 0 ends with every block.
  void gather(const Blocks& blocks);

  // `blocks` has a block for each rank, and a corner answers for those of one or two.

  /// Every corner ends with the sums that it answers for, by halving or by doubling.
  void halve_shares(const Blocks& blocks);
  void double_shares(const Blocks& blocks);
  /// Every rank gets its sum in `own`.
  void deliver_shares(const Blocks& blocks, Span own);

 private:
  [[nodiscard]] int mirrored(int corner) const;
  [[nodiscard]] int rank_at(int corner) const;
  [[nodiscard]] int first_share(int corner) const { return corner + std::min(corner, folded_); }
  [[nodiscard]] int share_holder(int rank) const {
    return rank < 2 * folded_ ? rank / 2 : rank - folded_;
  }
  [[nodiscard]] Span shares(const Blocks& blocks, int corner, int count) const;
  /// How many steps the caller takes along the dimensions: none if it has no corner.
  [[nodiscard]] int steps() const { return corner_ < 0 ? 0 : dimensions_; }

  void swap_and_reduce(int corner, Span given, Span kept);
  template <class Run>
  void halve_runs(Run run);

  Script& s_;
  Shape shape_;
  int dimensions_;
  int folded_;       // how many ranks have no corner
  int corner_ = -1;  // the caller's
};

}  // namespace weft
