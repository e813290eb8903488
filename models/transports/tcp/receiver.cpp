#include "models/transports/tcp/stream.hpp"

namespace weft {

void TcpStream::take_data(Segment& segment) {
  const Bytes mss = framing().mss();
  const Bytes before = readable();
  const bool in_order = segment.data.begin == before && !arrived_.has_gaps();
  const Bytes duplicated = segment.data.size() - arrived_.missing(segment.data);
  const ByteRange stretch = arrived_.insert(segment.data);
  // A single frame says little about whether the path is clear.
  if (segment.contended || segment.frames > 1) train_length_.observe(segment.contended);
  if (readable() > before) client_.readable(segment);

  const StackCosts& costs = context_.params.costs;
  if (!in_order) {
    // Each unit is answered at once, so that the sender learns of the gap (RFC 5681, section 4.2).
    context_.ethernet.charge_receiver(segment, (costs.out_of_order + costs.send) * segment.passes);
    Ack ack = make_ack();
    if (stretch.begin > Bytes()) ack.selective = stretch;
    ack.duplicated = duplicated;
    send_acks(ack, segment.passes, segment.trail);
    return;
  }
  // Every second full frame is answered. Less waits for data going the other way, unless the sender
  // cannot: its timer is running, or its window is no more than a frame.
  const Bytes unanswered = readable() - last_ack_;
  const bool awaited = deadline_ != Time::never() || window_.congestion_window() < mss * 2;
  if (unanswered <= mss && !awaited && !window_update_due()) return;
  const std::int64_t count =
      std::clamp<std::int64_t>(unanswered.count() / (2 * mss.count()), 1, segment.passes);
  context_.ethernet.charge_receiver(segment, costs.send * count);
  send_acks(make_ack(), count, segment.trail);
}

void TcpStream::read_to(Bytes offset, Time when, Trail trail) {
  window_end_ =
      std::max(window_end_, offset + framing().socket_buffer(context_.params.receive_buffer));
  if (!window_update_due()) return;
  read_trail_ = trail;
  window_update_.ring_by(when);
}

/// A window that has shrunk to less than half is announced again once it can grow by two frames.
bool TcpStream::window_update_due() const {
  const Bytes buffer = framing().socket_buffer(context_.params.receive_buffer);
  return advertised_end_ - readable() < buffer / 2 &&
         window_end_ - advertised_end_ >= framing().mss() * 2;
}

void TcpStream::update_window() {
  if (window_update_due()) send_acks(make_ack(), 1, read_trail_);
}

Ack TcpStream::make_ack() {
  last_ack_ = readable();
  advertised_end_ = window_end_;
  return {.next = last_ack_, .window_end = window_end_, .selective = {}, .duplicated = {}};
}

/// One train stands for the `count` acknowledgements that a long train of data draws.
void TcpStream::send_acks(const Ack& ack, std::int64_t count, Trail trail) {
  Segment& segment = new_segment(false, context_.ethernet.route(path_.to, path_.from, path_.rail));
  segment.ack = ack;
  segment.frames = count;
  segment.trail = trail;
  context_.ethernet.transmit(segment);
}

}  // namespace weft
