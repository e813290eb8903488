#pragma once

#include <algorithm>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// Part of a byte stream, as offsets from its start.
struct ByteRange {
  Bytes begin;
  Bytes end;

  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] Bytes size() const { return std::max(end - begin, Bytes()); }
  friend bool operator==(ByteRange, ByteRange) = default;
};

/// The bytes of a stream that have got through: all up to some point, and islands beyond it.
class ByteRanges {
 public:
  [[nodiscard]] Bytes contiguous() const { return contiguous_; }
  [[nodiscard]] Bytes highest() const { return has_gaps() ? islands_.back().end : contiguous_; }
  [[nodiscard]] bool has_gaps() const { return !islands_.empty(); }

  /// Returns the unbroken stretch that `range` is now part of.
  ByteRange insert(ByteRange range);

  /// How many bytes of `range` are missing.
  [[nodiscard]] Bytes missing(ByteRange range) const {
    range.begin = std::max(range.begin, contiguous_);
    return has_gaps() ? range.size() - on_islands(range) : range.size();
  }

  /// The first missing stretch within `range`; empty if there is none.
  [[nodiscard]] ByteRange first_gap(ByteRange range) const;

 private:
  [[nodiscard]] Bytes on_islands(ByteRange range) const;

  Bytes contiguous_;
  std::vector<ByteRange> islands_;  // in order, and apart from each other
};

}  // namespace weft
