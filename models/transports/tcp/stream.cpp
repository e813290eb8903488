#include "models/transports/tcp/stream.hpp"

namespace weft {

TcpStream::TcpStream(TcpContext& context, const StreamPath& path, StreamClient& client)
    : context_(context),
      path_(path),
      client_(client),
      window_(context.params, framing().mss(),
              framing().socket_buffer(context.params.receive_buffer)),
      wake_(context.events, *this),
      timer_(context.events, *this),
      window_end_(framing().socket_buffer(context.params.receive_buffer)),
      advertised_end_(window_end_),
      window_update_(context.events, *this) {}

void TcpStream::pair_with(TcpStream& reverse) {
  reverse_ = &reverse;
  reverse.reverse_ = this;
}

Segment& TcpStream::new_segment(bool forward, MemberPair members) {
  Segment& segment = context_.ethernet.new_segment();
  segment.owner = this;
  const SocketAddress& from = forward ? path_.from : path_.to;
  const SocketAddress& to = forward ? path_.to : path_.from;
  segment.from = {from.node, members.from};
  segment.to = {to.node, members.to};
  segment.from_far = from.far;
  segment.to_far = to.far;
  segment.flow = path_.flow;
  return segment;
}

void TcpStream::received(Segment& segment) {
  if (segment.data.empty()) {
    take_ack(segment.ack, segment.frames, segment.trail);
    return;
  }
  take_data(segment);
  if (reverse_ != nullptr) reverse_->take_ack(segment.ack, 0, segment.trail);
}

/// The retransmission timer runs only once something has been lost, so healthy runs do not pay for
/// it.
void TcpStream::lost(const Segment& segment) {
  if (segment.data.empty()) {
    miss(segment.ack);
    return;
  }
  train_length_.observe(true);
  start_timer();
  if (reverse_ != nullptr) reverse_->miss(segment.ack);
}

}  // namespace weft
