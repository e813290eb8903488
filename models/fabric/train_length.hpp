#pragma once

#include <algorithm>
#include <cstdint>

#include "models/fabric/fabric_params.hpp"

namespace weft {

/// How many packets a sender puts in a flow's next train: few while the flow shares a link, so that
/// flows interleave as their packets would, and twice as many each time the path proves clear.
class TrainLength {
 public:
  static constexpr Bytes shortest = 8_KiB;

  [[nodiscard]] int packets(Granularity granularity, Bytes mtu) const {
    if (granularity == Granularity::packet) return 1;
    return static_cast<int>(
        std::max<std::int64_t>(1, (shortest.count() << doublings_) / mtu.count()));
  }

  /// Takes Train::contended from each of the flow's trains as it arrives.
  void observe(bool contended) {
    if (contended) {
      doublings_ = 0;
    } else if (doublings_ < most_doublings) {
      ++doublings_;
    }
  }

 private:
  static constexpr int most_doublings = 5;

  std::uint8_t doublings_ = 0;
};

}  // namespace weft
