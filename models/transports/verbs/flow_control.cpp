// What holds a sender back: its send queue, credits, rings and the shared receive queue.

#include <fmt/core.h>

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

constexpr int receives_per_joined_fragment = 64;

}  // namespace

bool RdmaEndpoint::fits_ring(const Message& message) const {
  return rdma(*message.connection).ring_free > 0 && message.size <= params_.ring_slot &&
         message.kind != PacketKind::fragment && message.kind != PacketKind::credit;
}

bool RdmaEndpoint::has_room(const Message& message) {
  if (open_bundle(message) != nullptr) return true;
  const RdmaConnection& connection = rdma(*message.connection);
  if (connection.in_flight >= params_.send_queue) return false;
  if (message.pipelined && connection.in_flight >= protocol().pipeline_depth) return false;
  return full_credits_ == 0 || connection.credits > 0 || fits_ring(message);
}

int RdmaEndpoint::most_fragments(const Message& message) const {
  if (most_joined_ == 1 || fits_ring(message) || open_bundle(message) != nullptr) return 1;
  const RdmaConnection& connection = rdma(*message.connection);
  int room = std::min(most_joined_, params_.send_queue - connection.in_flight);
  // Joined fragments are accepted or refused as one, so they must be far from emptying the queue.
  if (params_.srq > 0) {
    const int posted = ranks_[static_cast<std::size_t>(connection.to)].posted;
    room = std::clamp(posted / receives_per_joined_fragment, 1, room);
  }
  return full_credits_ == 0 ? room : std::min<int>(room, connection.credits);
}

void RdmaEndpoint::use_room(Message& message) {
  RdmaConnection& connection = rdma(*message.connection);
  if (watched_) count_sent(message);
  message.in_ring = message.fragments == 1 && fits_ring(message);
  if (message.in_ring) {
    --connection.ring_free;
    message.opcode = Message::Opcode::write;
  } else if (protocol().verb == Verb::write) {
    message.opcode = Message::Opcode::write;
  } else if (full_credits_ > 0 && message.kind != PacketKind::credit) {
    for (int each = 0; each < message.fragments; ++each) spend_credit(message);
  }
  if (connection.reverse != nullptr) {
    message.credits = std::exchange(rdma(*connection.reverse).owed_credits, 0);
    message.ring_credits = std::exchange(rdma(*connection.reverse).owed_ring, 0);
  }
  connection.in_flight += message.fragments;
}

/// A window is not refilled credit by credit. The sender asks for a grant of all of it when half is
/// left, and insists at a quarter.
void RdmaEndpoint::spend_credit(Message& message) const {
  const int left = rdma(*message.connection).credits--;
  invariant(left > 0, "a packet was sent without a credit");
  if (params_.srq == 0) return;
  if (left == insists_at()) {
    message.grant_request = GrantRequest::at_once;
  } else if (left == full_credits_ / 2) {
    message.grant_request = GrantRequest::with_next_packet;
  }
}

bool RdmaEndpoint::claim_receive(WorkRequest& request, QueuePair& pair) {
  if (params_.srq == 0) return true;
  const int rank = static_cast<Message&>(request).connection->to;
  RankState& own = state_of(rank);
  // At its limit the queue wakes a helper thread, which replaces the buffers that have been polled
  // and doubles the queue if it may grow.
  if (own.posted <= params_.srq_limit && !faulty(FaultKind::stalled_receive_queue, rank)) {
    const int more = std::clamp(params_.srq_max - own.fill, 0, own.fill);
    pinned_.borrow(rank, own.polled);
    pinned_.set_aside(rank, params_.buffer * more);
    own.fill += more;
    own.posted += more + std::exchange(own.polled, 0);
  }
  if (own.posted <= 0) {
    ++rnr_stalls_;
    own.has_stalled = true;
    stalled_[rank].push_back(&pair);
    return false;
  }
  own.posted -= request.fragments;
  return true;
}

void RdmaEndpoint::take(Message& message, Cpu& cpu) {
  RdmaConnection& connection = rdma(*message.connection);
  collect_credits(message, cpu);
  if (message.in_ring) ++connection.owed_ring;
  if (message.grant_request != GrantRequest::none) connection.owed_credits = 1;
  if (message.has_buffer) {
    cpu.spend(Delay::overhead, params_.channel_overhead);
    if (params_.srq > 0 || message.kind != PacketKind::credit)
      replace_receives(connection, message.fragments, cpu);
  }
  pinned_.acquire(cpu, params_.srq == 0 || !message.has_buffer ? message.fragments : 0);
  return_credits(message, cpu);

  RankState& own = state_of(connection.to);
  if (own.rings > 1) cpu.spend(Delay::overhead, context_.poll_overhead * (own.rings - 1));
  if (connection.has_ring || params_.ring_slots == 0 || own.rings >= params_.ring_peers) return;
  ++counted_for_rings_;
  if (++connection.received >= params_.ring_after) {
    connection.has_ring = true;
    connection.ring_free = static_cast<std::uint16_t>(params_.ring_slots);
    ++own.rings;
    pinned_.set_aside(connection.to, params_.ring_slot * params_.ring_slots);
  }
}

void RdmaEndpoint::collect_credits(const Message& message, const Cpu& cpu) {
  if (message.credits + message.ring_credits == 0) return;
  RdmaConnection& back = rdma(context_.client.reverse_of(*message.connection));
  if (faulty(FaultKind::lost_credit, back.from, back.to)) return;
  if (params_.srq == 0) {
    back.credits += message.credits;
  } else if (message.credits > 0) {
    back.credits = static_cast<std::uint16_t>(full_credits_);
  }
  back.ring_free += message.ring_credits;
  invariant(back.ring_free <= params_.ring_slots && back.credits <= full_credits_,
            "more credits came back than were spent");
  if (!back.backlog.empty()) context_.client.unblocked(back, cpu.trail);
}

void RdmaEndpoint::replace_receives(RdmaConnection& connection, int count, Cpu& cpu) {
  if (faulty(FaultKind::stalled_receive_queue, connection.to)) return;
  if (params_.srq == 0) {
    connection.owed_credits += static_cast<std::uint16_t>(count);
    return;
  }
  RankState& own = state_of(connection.to);
  // Below its limit the helper thread is awake, and does not wait for a batch.
  const bool helped = own.posted < params_.srq_limit;
  own.polled += count;
  if (own.polled < std::min(params_.srq_batch, own.fill) && !helped) return;
  pinned_.acquire(cpu, own.polled);
  own.posted += std::exchange(own.polled, 0);
  if (!std::exchange(own.has_stalled, false)) return;
  for (QueuePair* pair : std::exchange(stalled_[connection.to], {})) {
    adapters_.retry(*pair, cpu.now, params_.rnr_timer);
  }
}

/// Credits ride on any packet going back. Once enough are owed, one goes back just for them.
void RdmaEndpoint::return_credits(const Message& message, Cpu& cpu) {
  RdmaConnection& connection = rdma(*message.connection);
  const bool ring_due =
      params_.ring_credit_packets && 2 * connection.owed_ring > params_.ring_slots;
  const bool credits_due =
      params_.srq == 0 ? connection.owed_credits >= std::min(params_.credit_batch, params_.credits)
                       : message.grant_request == GrantRequest::at_once;
  if (ring_due || credits_due)
    context_.client.post_credits(context_.client.reverse_of(connection), cpu);
}

std::string RdmaEndpoint::blockage(const Connection& base) const {
  const auto& connection = static_cast<const RdmaConnection&>(base);
  const int from = connection.from;
  const int to = connection.to;
  if (connection.home != nullptr && connection.home->refusal != nullptr) {
    return fmt::format("rank {} has no receive buffers posted, so rank {} retries for ever (RNR)",
                       to, from);
  }
  if (faulty(FaultKind::lost_completion, from, to)) {
    return fmt::format(
        "rank {} sees no completions of its sends to rank {} (packets in its backlog: {})", from,
        to, connection.backlog_length);
  }
  if (!connection.backlog.empty() && full_credits_ > 0 && connection.credits == 0) {
    return fmt::format("rank {} gets no credits back from rank {} (packets in its backlog: {})",
                       from, to, connection.backlog_length);
  }
  return {};
}

}  // namespace weft
