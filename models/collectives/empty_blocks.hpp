#pragma once

#include <cstddef>
#include <vector>

namespace weft {

/// A real rank knows which blocks of an alltoallv will reach it empty, and posts no receive for
/// them. Where only the senders know, the ranks of a call settle it here: of a sender with an empty
/// block and its receiver, the first to come leaves a mark for the second.
class EmptyBlocks {
 public:
  explicit EmptyBlocks(int ranks)
      : ranks_(static_cast<std::size_t>(ranks)), marks_(ranks_ * ranks_) {}

  /// Returns whether the other end has come already.
  bool meet(int from, int to) {
    auto mark = marks_[static_cast<std::size_t>(from) * ranks_ + static_cast<std::size_t>(to)];
    const bool second = mark;
    mark = true;
    return second;
  }

 private:
  std::size_t ranks_;
  std::vector<bool> marks_;
};

}  // namespace weft
