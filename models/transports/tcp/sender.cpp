#include "models/transports/tcp/stream.hpp"

namespace weft {
namespace {

/// Linux's TCP_RTO_MAX.
constexpr Time longest_timeout = Time::seconds(120);
/// A train is acknowledged whole, so the window must hold several if the wire is to stay busy.
constexpr std::int64_t trains_in_window = 6;

}  // namespace

void TcpStream::write(Bytes size, Passage copied, Trail trail) {
  const bool first = writes_.empty();
  SocketWrite& write = context_.writes.take();
  write = {.data = {written_, written_ + size}, .copied = copied, .trail = trail};
  writes_.push(write);
  written_ += size;
  if (first) wake_.ring_by(std::max(copied.head, now()));
}

/// Brings `copied_` up to the present, a burst at a time, and returns when it will next grow.
Time TcpStream::collect_writes() {
  while (!writes_.empty()) {
    SocketWrite& write = writes_.front();
    const auto [head, tail] = write.copied;
    if (now() < head) return head;
    const bool starved = copied_ - window_.sent() < framing().mss();
    const Bytes before = copied_;
    Time last = tail;
    Time next = tail;
    copied_ = write.data.end;
    if (now() < tail) {
      const std::int64_t bursts = ceil_div(write.data.size(), framing().burst());
      const Time each = (tail - head) / std::max<std::int64_t>(bursts - 1, 1) + Time(1);
      const std::int64_t more = (now() - head).count() / each.count();
      copied_ = std::min(copied_, write.data.begin + framing().burst() * (1 + more));
      last = head + each * more;
      next = std::min(last + each, tail);
    }
    if (starved && copied_ > before) {
      trail_ = write.trail;
      note(context_.observer, trail_, Delay::copy, last);
    }
    if (copied_ < write.data.end) return next;
    context_.writes.give_back(writes_.pop());
  }
  return Time::never();
}

void TcpStream::send_what_fits() {
  if (gave_up()) return;
  if (now() - last_sent_ > context_.params.retransmission_timeout && deadline_ == Time::never()) {
    window_.restart();
  }
  const Time more_copied = collect_writes();
  sending_ = true;
  window_full_ = false;
  while (on_ring_ < context_.params.transmit_queue) {
    ByteRange data = window_.next_retransmission();
    if (data.empty()) data = next_new_data();
    if (data.empty()) {
      if (!window_full_) wake_.ring_by(more_copied);
      break;
    }
    if (!within_flow_rate(data)) break;
    send(data);
  }
  sending_ = false;
  if (window_full_ && lost_window_end_ > window_.window_end()) start_timer();
}

/// Automatic corking: a short frame waits to be filled while an earlier one is still on the ring.
/// Kernels recent enough to probe count it as there until an interrupt or an answer says that it
/// has gone. The first interrupt comes at once, and the rest are moderated.
Time TcpStream::corked_until() const {
  const bool reaps_late = context_.params.probe_timeout > Time() &&
                          path_.from.node != path_.to.node && follows_another_ &&
                          window_.sent() > window_.acknowledged();
  return reaps_late ? last_sent_ + context_.params.card.interrupt_gap : Time();
}

std::int64_t TcpStream::bursts_of(Bytes size, Time when) const {
  const std::int64_t burst = framing().burst().count();
  if (when >= corked_until()) return ceil_div(size, framing().burst());
  return (written_ + size).count() / burst - written_.count() / burst;
}

ByteRange TcpStream::next_new_data() {
  if (on_ring_ == Bytes() && copied_ > std::max(pushed_, window_.sent())) {
    if (const Time until = corked_until(); until > now()) {
      wake_.ring_by(until);
    } else {
      pushed_ = copied_;
    }
  }
  const Bytes sent = window_.sent();
  Bytes size = std::max(pushed_ - sent, framing().whole_frames(copied_ - sent));
  if (const Bytes room = window_.room(); size > room) {
    size = framing().whole_frames(room);
    window_full_ = size == Bytes();
  }
  return {sent, sent + size};
}

Bytes TcpStream::train_length() const {
  const Bytes mss = framing().mss();
  if (path_.from.node == path_.to.node) return framing().whole_frames(Framing::largest_burst);
  if (context_.ethernet.needs_packets(path_.from.node, path_.to.node, members_)) return mss;
  const TcpParams& params = context_.params;
  Bytes window = std::min({window_.congestion_window(), params.send_buffer, params.receive_buffer});
  if (params.card.flow_rate < context_.network.link_rate)
    window = std::min(window, params.card.flow_burst);
  const Bytes longest = mss * train_length_.packets(context_.network, mss);
  return std::clamp(framing().whole_frames(window / trains_in_window), mss, longest);
}

/// A token bucket, which is empty when the job starts so that a short run shows the steady rate.
/// Takes the tokens for the first train of `data`, or wakes when there are enough.
bool TcpStream::within_flow_rate(ByteRange data) {
  const EthernetCardParams& card = context_.params.card;
  if (card.flow_rate >= context_.network.link_rate || path_.from.node == path_.to.node) return true;
  Bytes size = std::min(data.size(), train_length());
  if (left_of_burst_ > Bytes()) size = std::min(size, left_of_burst_);
  const Time price = framing().on_wire(size) / card.flow_rate;
  const Time due = spent_until_ + price;
  if (due > now()) {
    throttled_ = true;
    wake_.ring_by(due);
    return false;
  }
  if (std::exchange(throttled_, false)) note(context_.observer, trail_, Delay::adapter, now());
  spent_until_ = std::max(due, now() + price - std::max(price, card.flow_burst / card.flow_rate));
  return true;
}

/// Sends the first train of `data`.
void TcpStream::send(ByteRange data) {
  if (left_of_burst_ == Bytes())
    members_ = context_.ethernet.route(path_.from, path_.to, path_.rail);
  Bytes size = std::min(data.size(), train_length());
  if (left_of_burst_ == Bytes()) {
    const bool striped = context_.params.bonding.mode == BondMode::balance_rr;
    left_of_burst_ = striped && path_.from.node != path_.to.node
                         ? std::min(data.size(), framing().burst())
                         : size;
  }
  size = std::min(size, left_of_burst_);
  left_of_burst_ -= size;
  data.end = data.begin + size;

  if (data.begin < window_.sent()) context_.retransmissions += framing().frames(size);
  follows_another_ =
      size > framing().mss() || (window_.sent() > window_.acknowledged() &&
                                 now() <= last_sent_ + context_.params.card.interrupt_gap);
  window_.record_sent(data);
  on_ring_ += size;
  last_sent_ = now();
  note(context_.observer, trail_, context_.ethernet.bottleneck(), now());

  Segment& segment = new_segment(true, members_);
  segment.data = data;
  segment.trail = trail_;
  if (reverse_ != nullptr) segment.ack = reverse_->make_ack();
  if (context_.ethernet.shares_port(segment)) train_length_.observe(true);
  context_.ethernet.transmit(segment);
}

void TcpStream::departed(Bytes payload) {
  if (payload == Bytes()) return;
  on_ring_ -= payload;
  if (!sending_ && (window_.sent() < written_ || window_.recovering())) wake_.ring_by(now());
}

void TcpStream::take_ack(const Ack& ack, std::int64_t count, Trail trail) {
  if (gave_up()) return;
  const Bytes before = window_.acknowledged();
  window_.acknowledge(ack, count);
  const bool progress = window_.acknowledged() > before;
  if (progress) {
    timeouts_ = 0;
    probed_ = false;
    if (deadline_ != Time::never()) restart_timer();
    if (window_.acknowledged() == window_.sent()) deadline_ = Time::never();
  }
  const bool uncorks =
      progress && window_.acknowledged() == window_.sent() && copied_ > window_.sent();
  if (window_full_ || window_.recovering() || uncorks) {
    trail_ = trail;
    send_what_fits();
  }
  if (progress) client_.acknowledged(trail);
}

void TcpStream::miss(const Ack& ack) {
  lost_window_end_ = std::max(lost_window_end_, ack.window_end);
  if (ack.next > window_.acknowledged() ||
      (window_full_ && ack.window_end > window_.window_end())) {
    start_timer();
  }
}

void TcpStream::start_timer() {
  if (deadline_ == Time::never() && !gave_up()) restart_timer();
}

void TcpStream::restart_timer() {
  const TcpParams& params = context_.params;
  Time wait = params.retransmission_timeout;
  for (int i = 0; i < timeouts_ && wait < longest_timeout; ++i) {
    wait = std::min(wait * 2, longest_timeout);
  }
  if (params.probe_timeout == Time() || timeouts_ > 0) probed_ = true;
  deadline_ = now() + (probed_ ? wait : std::min(wait, params.probe_timeout));
  timer_.ring_by(deadline_);
}

void TcpStream::check_timer() {
  if (now() < deadline_) {
    timer_.ring_by(deadline_);
    return;
  }
  note(context_.observer, trail_, Delay::back_off, now());
  time_out();
}

void TcpStream::time_out() {
  const Bytes sent = window_.sent();
  deadline_ = Time::never();
  if (window_.acknowledged() == sent) {
    // Only a window update can have been lost. One byte more draws another.
    if (!window_full_) return;
    probed_ = true;
    send({sent, sent + 1_B});
  } else if (!probed_ && !window_.recovering()) {
    probed_ = true;
    send(window_.probe());
  } else if (!probed_) {
    // Linux would wait for the timeout. But with no jitter, retransmissions meet the same full
    // queue far more often than real ones do.
    probed_ = true;
    window_.retransmit_again();
    send_what_fits();
  } else {
    probed_ = true;
    ++timeouts_;
    ++context_.timeouts;
    if (gave_up()) return;
    window_.time_out();
    send_what_fits();
  }
  restart_timer();
}

}  // namespace weft
