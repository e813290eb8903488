#pragma once

#include <algorithm>
#include <cstdint>

#include "models/network/fabric_params.hpp"

namespace weft {

/// How many packets a sender puts in a flow's next train. While the flow shares a link they are
/// few, so that flows interleave as their packets would. On a clear path they double every eight
/// trains, so the one train that a newcomer meets is a small part of what has been sent.
class TrainLength {
 public:
  /// Trains share links as packets do only if a buffer holds several of them.
  [[nodiscard]] static Bytes shortest(const FabricParams& fabric) {
    return fabric.lossless() && fabric.switch_buffer >= 128_KiB ? 16_KiB : 8_KiB;
  }

  /// A train starts on one packet's credit, so on a long cable a long one would outrun the rest.
  [[nodiscard]] static bool has_long_cables(const FabricParams& fabric) {
    return fabric.lossless() && fabric.cable_delay * 8 > fabric.switch_buffer / fabric.link_rate;
  }

  /// For an adapter that makes up for it by sitting out turns: an eighth of a deep buffer.
  [[nodiscard]] static Bytes on_shared_link(const FabricParams& fabric) {
    if (!fabric.lossless() || has_long_cables(fabric)) return shortest(fabric);
    return std::clamp(fabric.switch_buffer / 8, shortest(fabric), 256_KiB);
  }

  [[nodiscard]] int packets(const FabricParams& fabric, Bytes mtu) const {
    const int doublings = has_long_cables(fabric) ? 0 : clear_trains_ / patience;
    const Bytes size = std::min(longest(fabric), shortest(fabric) * (1 << doublings));
    return static_cast<int>(std::max<std::int64_t>(1, size.count() / mtu.count()));
  }

  /// Takes Train::contended from each of the flow's trains as it arrives.
  void observe(bool contended) {
    if (contended) {
      clear_trains_ = 0;
    } else if (clear_trains_ < most_doublings * patience) {
      ++clear_trains_;
    }
  }

 private:
  /// On a fast link, as much as holds a newcomer up for about 20 us.
  static Bytes longest(const FabricParams& fabric) {
    if (1_MiB / fabric.link_rate <= 25_us) return 1_MiB;
    return 512_KiB / fabric.link_rate <= 25_us ? 512_KiB : 256_KiB;
  }

  static constexpr int most_doublings = 7;
  static constexpr int patience = 8;

  std::uint8_t clear_trains_ = 0;
};

}  // namespace weft
