#include "models/node/bus.hpp"

namespace weft {

bool is_far(const HostParams& host, int cards, int socket) {
  return host.bus.far == FarRanks::all || socket % host.sockets * cards % host.sockets >= cards;
}

Buses::Buses(const BusParams& params, int nodes, int cards)
    : params_(params),
      rate_(params.rate.scaled(params.efficiency)),
      cards_(cards),
      lanes_(static_cast<std::size_t>(nodes) *
             static_cast<std::size_t>(params.shared ? 1 : 2 * cards)),
      far_lanes_(params.far_rate < Rate() ? 2 * static_cast<std::size_t>(nodes) : 0) {}

std::size_t Buses::lane(int node, int card, Toward toward) const {
  const int index = params_.shared ? node : 2 * (node * cards_ + card) + static_cast<int>(toward);
  return static_cast<std::size_t>(index);
}

Time Buses::duration(Bytes size) const {
  const std::int64_t transactions = size <= params_.payload ? 1 : ceil_div(size, params_.payload);
  return (size + params_.overhead * transactions) / rate_;
}

Passage Buses::Lane::carry(Passage ready, Time whole, Time first, bool is_train) {
  Time start = book(ready.head, whole);
  if (is_train) {
    train_until = start + whole;
  } else if (ready.head < train_until) {
    // Transactions interleave, so a lone packet shares the bus with a train and does not wait it
    // out.
    start = std::min(start, gaps.book(ready.head, whole * 2) + whole);
  }
  return {start + first, std::max(start + whole, ready.tail + first)};
}

Passage Buses::carry(int node, int card, Toward toward, Passage ready, Bytes size, Bytes packet) {
  const std::size_t index = lane(node, card, toward);
  const Time whole = duration(size);
  const Passage carried =
      lanes_[index].carry(ready, whole, size <= packet ? whole : duration(packet), size > packet);
  // Read requests and acknowledgements travel the other way.
  if (!params_.shared) lanes_[index ^ 1].book(Time(), whole.scaled(params_.reverse_load));
  return carried;
}

/// Data streams through both at once, so the slower sets the pace.
Passage Buses::carry_far(int node, int card, Toward toward, Passage ready, Bytes size,
                         Bytes packet) {
  const Passage slot = carry(node, card, toward, ready, size, packet);
  if (far_lanes_.empty()) return slot;
  Lane& link = far_lanes_[2 * static_cast<std::size_t>(node) + static_cast<std::size_t>(toward)];
  const Passage across = link.carry(ready, size / params_.far_rate,
                                    std::min(size, packet) / params_.far_rate, size > packet);
  return {std::max(slot.head, across.head), std::max(slot.tail, across.tail)};
}

}  // namespace weft
