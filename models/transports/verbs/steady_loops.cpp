// What the counters of flow control mean for a loop whose iterations are to be skipped.

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {

void RdmaEndpoint::count_sent(const Message& message) {
  if (message.kind == PacketKind::credit) return;
  RdmaConnection& connection = rdma(*message.connection);
  if (connection.sent_lately == 0) senders_.push_back(&connection);
  connection.sent_lately =
      static_cast<std::uint16_t>(std::min(connection.sent_lately + message.fragments, UINT16_MAX));
}

/// Credits ride on answers for nothing, so only a connection without any has a cycle of its own.
std::optional<Settling> RdmaEndpoint::settling(std::int64_t iterations) {
  constexpr std::int64_t turns = 4;
  const std::int64_t cycle = turns * (params_.ring_slots + full_credits_);
  // A shared queue that is replenished this late may reach its limit first, and double.
  const bool runs_low = params_.srq > 0 && 2 * params_.srq_batch > params_.srq - params_.srq_limit;
  Settling settling{.cycle = std::max(runs_low ? params_.srq_max : 0, rails_),
                    .growth = counted_for_rings_ + pinned_.cached().count()};
  if (has_packed_) {
    senders_.clear();
    settling.cycle = std::max(settling.cycle, cycle);
  }
  if (has_packed_ || settling.cycle > iterations) settling.quiet = 0;
  one_way_.clear();
  for (RdmaConnection* sender : senders_) {
    if (cycle == 0 || (sender->reverse != nullptr && rdma(*sender->reverse).sent_lately > 0))
      continue;
    const std::int64_t each =
        std::max<std::int64_t>(1, (sender->sent_lately + iterations / 2) / iterations);
    one_way_.emplace_back(sender, each);
    settling.cycle = std::max(settling.cycle, cycle / each);
    // Only a window's next grant is foreseen: nothing happens until the sender insists on it.
    const int spare = params_.srq > 0 && !sender->has_ring ? sender->credits - insists_at() : 0;
    settling.quiet = std::min(settling.quiet, std::max(spare, 0) / each);
  }
  for (RdmaConnection* sender : std::exchange(senders_, {})) sender->sent_lately = 0;
  watched_ = iterations > 0 && !has_packed_;
  return settling;
}

void RdmaEndpoint::pass_over(std::int64_t iterations) {
  for (const auto& [sender, each] : one_way_)
    sender->credits = static_cast<std::uint16_t>(sender->credits - each * iterations);
}

}  // namespace weft
