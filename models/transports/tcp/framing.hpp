#pragma once

#include <algorithm>
#include <cstdint>

#include "models/transports/tcp/tcp_params.hpp"

namespace weft {

/// How a byte stream is cut into Ethernet frames. Sizes are from IEEE 802.3 and RFCs 791, 793,
/// 7323.
class Framing {
 public:
  /// The most that the kernel and an offloading card pass each other at once: one IP datagram.
  static constexpr Bytes largest_burst = 64_KiB;

  explicit Framing(const TcpParams& params)
      : headers_(ip_and_tcp_headers + (params.timestamps ? timestamp_option : Bytes())),
        envelope_(params.frame_overhead),
        mss_(params.mtu - headers_),
        burst_(params.card.segmentation_offload ? whole_frames(largest_burst) : mss_) {}

  /// The payload of a full frame.
  [[nodiscard]] Bytes mss() const { return mss_; }
  /// The payload that goes down the stack as one unit.
  [[nodiscard]] Bytes burst() const { return burst_; }

  [[nodiscard]] std::int64_t frames(Bytes payload) const {
    return payload <= mss_ ? 1 : ceil_div(payload, mss_);
  }
  /// `payload` rounded down to full frames.
  [[nodiscard]] Bytes whole_frames(Bytes payload) const {
    return mss_ * (payload.count() / mss_.count());
  }

  [[nodiscard]] Bytes on_wire(Bytes payload) const {
    const std::int64_t full = frames(payload) - 1;
    const Bytes last = std::max(payload - mss_ * full + headers_, smallest_datagram);
    return (mss_ + headers_ + envelope_) * full + last + envelope_;
  }

  /// A socket buffer too small to keep two frames moving is raised, as the kernel raises it.
  [[nodiscard]] Bytes socket_buffer(Bytes asked) const { return std::max(asked, mss_ * 4); }

 private:
  static constexpr Bytes ip_and_tcp_headers = 40_B;
  static constexpr Bytes timestamp_option = 12_B;
  static constexpr Bytes smallest_datagram = 46_B;

  Bytes headers_;
  Bytes envelope_;
  Bytes mss_;
  Bytes burst_;
};

}  // namespace weft
