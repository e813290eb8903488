#pragma once

#include <cstdint>

#include "models/network/fabric.hpp"
#include "models/transports/tcp/byte_ranges.hpp"

namespace weft {

/// What a receiver tells a sender.
struct Ack {
  Bytes next;           // all before it has arrived
  Bytes window_end;     // all before it may be sent
  ByteRange selective;  // has arrived beyond a gap (RFC 2018)
  Bytes duplicated;     // how much has just arrived for the second time (RFC 2883)
};

struct Segment;

/// Both ends of one direction of a connection, as the cards see it.
class SegmentOwner {
 public:
  /// `payload` bytes have begun to leave the card.
  virtual void departed(Bytes payload) = 0;
  virtual void lost(const Segment& segment) = 0;
  /// The kernel at the far end has worked through `segment`.
  virtual void received(Segment& segment) = 0;

 protected:
  ~SegmentOwner() = default;
};

/// Frames in a row that carry consecutive data, or else bare acknowledgements.
struct Segment final : Train {
  SegmentOwner* owner = nullptr;
  ByteRange data;
  /// On data, this is for the other direction of the connection.
  Ack ack;
  std::int64_t frames = 1;
  bool has_left = false;
  bool from_far = false;  // the rank at that end is far from its card
  bool to_far = false;

  // Filled in by the receiving card.
  std::int64_t interrupts = 0;  // that found part of it, before the last
  std::int64_t last_batch = 0;  // frames that only the last interrupt found
  std::int64_t passes = 0;      // units that went up the stack, after receive offload
  Time done;
};

}  // namespace weft
