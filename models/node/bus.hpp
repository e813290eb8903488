#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/node/host_params.hpp"
#include "sim/resource.hpp"

namespace weft {

enum class Toward : std::uint8_t { card, memory };

/// Whether a rank in `socket` is far from all of its node's `cards`, which are spread evenly over
/// the sockets, from the first.
bool is_far(const HostParams& host, int cards, int socket);

/// The I/O buses of every node: a full-duplex PCIe slot for each card, or one parallel bus that
/// all of a node's cards and both directions share.
class Buses {
 public:
  Buses(const BusParams& params, int nodes, int cards);

  /// Carries `size` bytes that become available over `ready`. The far side can use them a `packet`
  /// at a time. Latency is the caller's to add, since it depends on who starts the transfer.
  Passage carry(int node, int card, Toward toward, Passage ready, Bytes size, Bytes packet);

  /// The same for the memory of a far rank, whose data crosses the link between sockets as well.
  Passage carry_far(int node, int card, Toward toward, Passage ready, Bytes size, Bytes packet);

  [[nodiscard]] Time free_at(int node, int card, Toward toward) const {
    return lanes_[lane(node, card, toward)].free_at();
  }
  [[nodiscard]] Time latency() const { return params_.latency; }
  /// How long `size` bytes hold the bus, with the overhead of each transaction.
  [[nodiscard]] Time duration(Bytes size) const;

 private:
  struct Lane : Resource {
    /// For a transfer that takes `whole`, and its first packet `first`.
    Passage carry(Passage ready, Time whole, Time first, bool is_train);

    Time train_until;  // the end of the last transfer of many packets
    Resource gaps;     // between its packets, where single packets go
  };

  [[nodiscard]] std::size_t lane(int node, int card, Toward toward) const;

  BusParams params_;
  Rate rate_;
  int cards_;
  std::vector<Lane> lanes_;
  std::vector<Lane> far_lanes_;  // two for each node; none if their rate is unlimited
};

}  // namespace weft
