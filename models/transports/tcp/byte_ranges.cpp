#include "models/transports/tcp/byte_ranges.hpp"

namespace weft {

ByteRange ByteRanges::insert(ByteRange range) {
  const auto first = std::ranges::lower_bound(islands_, range.begin, {}, &ByteRange::end);
  auto last = first;
  for (; last != islands_.end() && last->begin <= range.end; ++last) {
    range = {std::min(range.begin, last->begin), std::max(range.end, last->end)};
  }
  const auto place = islands_.erase(first, last);
  if (range.begin > contiguous_) return *islands_.insert(place, range);
  contiguous_ = std::max(contiguous_, range.end);
  return {Bytes(), contiguous_};
}

ByteRange ByteRanges::first_gap(ByteRange range) const {
  range.begin = std::max(range.begin, contiguous_);
  auto island = std::ranges::upper_bound(islands_, range.begin, {}, &ByteRange::end);
  if (island != islands_.end() && island->begin <= range.begin) range.begin = (island++)->end;
  if (island != islands_.end()) range.end = std::min(range.end, island->begin);
  return range;
}

Bytes ByteRanges::on_islands(ByteRange range) const {
  Bytes total;
  auto island = std::ranges::upper_bound(islands_, range.begin, {}, &ByteRange::end);
  for (; island != islands_.end() && island->begin < range.end; ++island) {
    total +=
        ByteRange{std::max(island->begin, range.begin), std::min(island->end, range.end)}.size();
  }
  return total;
}

}  // namespace weft
