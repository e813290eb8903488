#include "models/node/cache.hpp"

#include <algorithm>

namespace weft {

double Cache::touch(int owner, Buffer buffer, Bytes capacity) {
  const Name name{owner, buffer.id};
  // The fragments of a message follow one another, and change nothing here.
  if (!uses_.empty() && uses_.back().name == name && uses_.back().extent == buffer.extent &&
      buffer.id != Buffer::fresh) {
    return miss_share(uses_.size() - 1, buffer.extent, capacity);
  }
  if (std::ssize(uses_) > 2 * count_ + 8) close_gaps();
  const auto place = static_cast<std::uint32_t>(uses_.size());
  uses_.push_back({name, Bytes()});
  double missed = 1;
  if (buffer.id != Buffer::fresh) {
    std::uint32_t* known = last_use_.find(name);
    if (known != nullptr && uses_[*known].extent > Bytes()) {
      const Bytes before = uses_[*known].extent;
      const double seen = before < buffer.extent ? ratio(before, buffer.extent) : 1;
      missed -= seen * (1 - miss_share(*known, buffer.extent, capacity));
      strike_out(uses_[*known]);
    }
    (known != nullptr ? *known : last_use_[name]) = place;
  }
  if (count_ == most_tracked) {
    while (uses_[oldest_].extent == Bytes()) ++oldest_;
    strike_out(uses_[oldest_]);
    evicted_ = true;
  }
  uses_.back().extent = buffer.extent;
  ++count_;
  total_ += buffer.extent;
  return missed;
}

/// Pages fall on a cache's sets at random, so misses begin before it is full and become total only
/// after: here, as the bytes touched between two uses go from 3/4 to 5/4 of it.
double Cache::miss_share(std::size_t use, Bytes extent, Bytes capacity) const {
  if (total_ - uses_[use].extent + extent <= capacity / 4 * 3) return 0;
  Bytes distance = extent;
  while (++use < uses_.size() && distance < capacity * 2) distance += uses_[use].extent;
  return std::clamp(2 * ratio(distance, capacity) - 1.5, 0.0, 1.0);
}

void Cache::strike_out(Use& use) {
  --count_;
  total_ -= std::exchange(use.extent, Bytes());
}

void Cache::close_gaps() {
  if (std::exchange(evicted_, false)) last_use_ = {};
  std::erase_if(uses_, [](const Use& use) { return use.extent == Bytes(); });
  for (std::uint32_t at = 0; at < uses_.size(); ++at) last_use_[uses_[at].name] = at;
  oldest_ = 0;
}

}  // namespace weft
