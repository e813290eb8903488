#include "models/node/bus.hpp"

namespace weft {

Buses::Buses(const BusParams& params, int nodes, int cards)
    : params_(params),
      rate_(params.rate.scaled(params.efficiency)),
      cards_(cards),
      lanes_(static_cast<std::size_t>(nodes) *
             static_cast<std::size_t>(params.shared ? 1 : 2 * cards)) {}

std::size_t Buses::lane(int node, int card, Toward toward) const {
  const int index = params_.shared ? node : 2 * (node * cards_ + card) + static_cast<int>(toward);
  return static_cast<std::size_t>(index);
}

Time Buses::duration(Bytes size) const {
  const std::int64_t transactions = size <= params_.payload ? 1 : ceil_div(size, params_.payload);
  return (size + params_.overhead * transactions) / rate_;
}

Passage Buses::carry(int node, int card, Toward toward, Passage ready, Bytes size, Bytes packet) {
  const std::size_t index = lane(node, card, toward);
  const Time whole = duration(size);
  const Time first = size <= packet ? whole : duration(packet);
  Lane& own = lanes_[index];
  Time start = own.book(ready.head, whole);
  if (size > packet) {
    own.train_until = start + whole;
  } else if (ready.head < own.train_until) {
    // Transactions interleave, so a lone packet shares the bus with a train and does not wait it
    // out.
    start = std::min(start, own.gaps.book(ready.head, whole * 2) + whole);
  }
  // Read requests and acknowledgements travel the other way.
  if (!params_.shared) lanes_[index ^ 1].book(Time(), whole.scaled(params_.reverse_load));
  return {start + first, std::max(start + whole, ready.tail + first)};
}

}  // namespace weft
