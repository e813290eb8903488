#pragma once

#include <cstdint>

#include "models/network/train_length.hpp"
#include "models/transports/tcp/ethernet.hpp"
#include "models/transports/tcp/send_window.hpp"

namespace weft {

/// The programs at the two ends of a stream.
class StreamClient {
 public:
  /// `segment` has made more bytes readable.
  virtual void readable(const Segment& segment) = 0;
  /// An acknowledgement has freed some of the send buffer.
  virtual void acknowledged(Trail trail) = 0;

 protected:
  ~StreamClient() = default;
};

/// Bytes that a system call is copying into a send buffer.
struct SocketWrite {
  SocketWrite* next = nullptr;
  ByteRange data;
  Passage copied;  // when its first burst and its last byte are in
  Trail trail{};   // up to the start of the copy
};

/// What the streams of a run have in common.
struct TcpContext {
  const TcpParams& params;
  const FabricParams& network;
  EventQueue& events;
  Ethernet& ethernet;
  Observer* observer;
  Pool<SocketWrite> writes{};
  std::int64_t retransmissions = 0;  // frames
  std::int64_t timeouts = 0;
};

/// The two ends of a stream, and the way between them.
struct StreamPath {
  SocketAddress from;
  SocketAddress to;
  int rail = 0;
  std::uint32_t flow = 0;  // the same in both directions
};

/// One direction of a TCP connection: its sender, and its receiver at the other end.
class TcpStream final : SegmentOwner {
 public:
  TcpStream(TcpContext& context, const StreamPath& path, StreamClient& client);

  /// Lets the data of each carry the acknowledgements of the other.
  void pair_with(TcpStream& reverse);

  /// How much of the send buffer is taken.
  [[nodiscard]] Bytes unacknowledged() const { return written_ - window_.acknowledged(); }
  void write(Bytes size, Passage copied, Trail trail);
  /// How many bursts a write of `size` at `when` takes down the stack itself.
  [[nodiscard]] std::int64_t bursts_of(Bytes size, Time when) const;

  /// How much has arrived in order, since the start.
  [[nodiscard]] Bytes readable() const { return arrived_.contiguous(); }
  /// By `when` the program has read up to `offset`, which opens the window.
  void read_to(Bytes offset, Time when, Trail trail);

  /// The sender ran out of retries, and the connection is dead.
  [[nodiscard]] bool gave_up() const { return timeouts_ > context_.params.retries; }

 private:
  void departed(Bytes payload) override;
  void lost(const Segment& segment) override;
  void received(Segment& segment) override;

  [[nodiscard]] const Framing& framing() const { return context_.ethernet.framing(); }
  [[nodiscard]] Time now() const { return context_.events.now(); }
  Segment& new_segment(bool forward, MemberPair members);

  // The sender, in sender.cpp.
  void send_what_fits();
  Time collect_writes();
  [[nodiscard]] Time corked_until() const;
  ByteRange next_new_data();
  [[nodiscard]] Bytes train_length() const;
  bool within_flow_rate(ByteRange data);
  void send(ByteRange data);
  void take_ack(const Ack& ack, std::int64_t count, Trail trail);
  void miss(const Ack& ack);
  void start_timer();
  void restart_timer();
  void check_timer();
  void time_out();

  // The receiver, in receiver.cpp.
  void take_data(Segment& segment);
  [[nodiscard]] bool window_update_due() const;
  Ack make_ack();
  void send_acks(const Ack& ack, std::int64_t count, Trail trail);
  void update_window();

  TcpContext& context_;
  StreamPath path_;
  StreamClient& client_;
  TcpStream* reverse_ = nullptr;

  SendWindow window_;
  Fifo<SocketWrite> writes_;
  Bytes written_;
  Bytes copied_;   // of what is written
  Bytes pushed_;   // before this, even a short frame goes at once
  Bytes on_ring_;  // given to the card, and not yet on the wire
  TrainLength train_length_;
  Bytes lost_window_end_;  // the furthest that a lost acknowledgement offered
  Bytes left_of_burst_;
  MemberPair members_;  // of the burst
  Time last_sent_;
  Time spent_until_;  // the flow has used, or lost, the tokens that it earned before this
  Time deadline_ = Time::never();
  Trail trail_{};  // why the next segment goes when it does
  int timeouts_ = 0;
  bool probed_ = false;
  bool sending_ = false;
  bool window_full_ = false;
  bool throttled_ = false;
  bool follows_another_ = false;  // the last frame left within an interrupt gap of the one before
  Alarm<TcpStream, &TcpStream::send_what_fits> wake_;
  Alarm<TcpStream, &TcpStream::check_timer> timer_;

  ByteRanges arrived_;
  Bytes last_ack_;
  Bytes window_end_;
  Bytes advertised_end_;
  Trail read_trail_{};
  Alarm<TcpStream, &TcpStream::update_window> window_update_;
};

}  // namespace weft
