#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class Rendezvous : std::uint8_t { put, get, copy };
enum class Matching : std::uint8_t { software, adapter };
enum class Waiting : std::uint8_t { spin, yield, block };
/// The one work request that carries each message, between buffers that were registered beforehand.
enum class Verb : std::uint8_t { none, send, write, read };

/// How a library uses one transport.
struct ProtocolParams {
  Bytes eager_limit;
  Bytes blocking_eager_limit;
  Bytes counted_header;
  Bytes eager_margin;
  Bytes header;
  Matching matching = Matching::software;
  Rendezvous rendezvous = Rendezvous::copy;
  Bytes rendezvous_data;
  Bytes copy_below;
  Bytes copy_window;
  Bytes fragment;
  Bytes direct_fragment;
  int pipeline_depth = 0;
  int overflow_limit = 0;
  Time send_overhead;
  Time receive_overhead;
  Time rendezvous_overhead;
  bool holds_unexpected = false;
  bool buffers_backlog = false;
  Waiting wait = Waiting::spin;
  // Only a program without MPI has these; see platforms/layer.hpp.
  Verb verb = Verb::none;
  int queue_pairs = 1;

  [[nodiscard]] bool has_own_limit(bool blocking) const {
    return blocking && blocking_eager_limit > Bytes();
  }
  [[nodiscard]] Bytes largest_eager(bool blocking) const {
    return (has_own_limit(blocking) ? blocking_eager_limit : eager_limit) - counted_header +
           eager_margin;
  }
};

}  // namespace weft
