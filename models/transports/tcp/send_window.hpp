#pragma once

#include <cstdint>

#include "models/transports/tcp/segment.hpp"
#include "models/transports/tcp/tcp_params.hpp"

namespace weft {

/// What a TCP sender may send, and what it must send again. Congestion control is Reno's (RFC
/// 5681), with losses found from selective acknowledgements (Mathis and Mahdavi's FACK, 1996).
class SendWindow {
 public:
  SendWindow(const TcpParams& params, Bytes mss, Bytes receive_window);

  [[nodiscard]] Bytes acknowledged() const { return arrived_.contiguous(); }
  [[nodiscard]] Bytes sent() const { return sent_; }
  [[nodiscard]] Bytes window_end() const { return window_end_; }
  [[nodiscard]] Bytes congestion_window() const { return window_; }
  [[nodiscard]] bool recovering() const { return state_ != State::open; }

  /// How many new bytes both the congestion window and the receiver's window allow.
  [[nodiscard]] Bytes room() const;
  /// Lost bytes that may be sent again now; empty if there are none.
  [[nodiscard]] ByteRange next_retransmission() const;
  void record_sent(ByteRange range);

  /// `count` acknowledgements have come in a row, of which `ack` is the last. 0 for one on data.
  void acknowledge(const Ack& ack, std::int64_t count);
  /// Returns the last frame sent, whose acknowledgement will show what was lost before it.
  ByteRange probe();
  /// Takes all that this recovery has resent for lost too.
  void retransmit_again() {
    resent_below_ = acknowledged();
    lost_below_ = sent_;
  }
  void time_out();
  /// After a long silence the window says nothing about the path.
  void restart();

 private:
  enum class State : std::uint8_t { open, fast_recovery, timed_out };

  [[nodiscard]] Bytes in_flight() const;
  [[nodiscard]] Bytes unused_window() const;
  [[nodiscard]] bool reveals_lost_retransmission(const Ack& ack) const;
  void grow(Bytes delivered);
  void moderate(std::int64_t acks);
  void find_losses();
  void reduce(State state);
  void tolerate_reordering(Bytes distance);
  void undo(Bytes duplicated);

  const TcpParams& params_;
  Bytes mss_;
  ByteRanges arrived_;
  Bytes sent_;
  Bytes window_end_;
  Bytes window_;
  Bytes threshold_ = Bytes::limit();  // where slow start ends
  Bytes peak_in_flight_;

  State state_ = State::open;
  bool probed_ = false;
  std::int64_t reordering_;  // in frames
  std::int64_t duplicate_acks_ = 0;
  Bytes recovery_window_;
  Bytes recovered_at_;
  Bytes lost_below_;
  Bytes resent_below_;
  Bytes sent_at_last_resend_;

  // Kept in case the last reduction proves needless.
  Bytes earlier_threshold_;
  Bytes resent_;
  Bytes disorder_;
};

}  // namespace weft
