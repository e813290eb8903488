#include "models/transports/tcp/send_window.hpp"

namespace weft {

SendWindow::SendWindow(const TcpParams& params, Bytes mss, Bytes receive_window)
    : params_(params),
      mss_(mss),
      window_end_(receive_window),
      window_(mss * params.initial_window),
      reordering_(params.reordering) {}

Bytes SendWindow::in_flight() const {
  const Bytes unsettled = arrived_.missing({Bytes(), sent_});
  return recovering() ? unsettled - arrived_.missing({resent_below_, lost_below_}) : unsettled;
}

Bytes SendWindow::unused_window() const {
  return (state_ == State::fast_recovery ? recovery_window_ : window_) - in_flight();
}

Bytes SendWindow::room() const {
  return std::max(std::min(unused_window(), window_end_ - sent_), Bytes());
}

ByteRange SendWindow::next_retransmission() const {
  if (!recovering()) return {};
  ByteRange gap = arrived_.first_gap({resent_below_, lost_below_});
  if (gap.empty()) return {};
  Bytes allowed = mss_ * (unused_window().count() / mss_.count());
  // The frame that holds everything up goes at once, however full the window.
  if (gap.begin == acknowledged()) allowed = std::max(allowed, mss_);
  gap.end = std::min(gap.end, gap.begin + allowed);
  return gap;
}

void SendWindow::record_sent(ByteRange range) {
  if (range.end > sent_) {
    sent_ = range.end;
  } else if (recovering()) {
    resent_below_ = range.end;
    resent_ += range.size();
    sent_at_last_resend_ = sent_;
  }
  peak_in_flight_ = std::max(peak_in_flight_, in_flight());
}

void SendWindow::acknowledge(const Ack& ack, std::int64_t count) {
  const Bytes before = acknowledged();
  const Bytes disorder = arrived_.highest() - before;
  const Bytes unsettled = arrived_.missing({Bytes(), sent_});
  const bool was_in_doubt = arrived_.has_gaps() || recovering();
  if (reveals_lost_retransmission(ack)) resent_below_ = before;
  window_end_ = std::max(window_end_, ack.window_end);
  arrived_.insert({Bytes(), ack.next});
  if (!ack.selective.empty()) arrived_.insert(ack.selective);

  if (acknowledged() > before) {
    // A gap that closes with nothing resent was only a frame overtaken.
    if (!recovering() && !probed_) tolerate_reordering(disorder);
    duplicate_acks_ = 0;
    if (!arrived_.has_gaps()) probed_ = false;
    if (state_ != State::fast_recovery) grow(acknowledged() - before);
    if (acknowledged() >= recovered_at_) state_ = State::open;
  } else if (!ack.selective.empty()) {
    duplicate_acks_ += count;
  }
  if (ack.duplicated > Bytes()) undo(ack.duplicated);
  if (arrived_.has_gaps()) find_losses();
  if (state_ == State::open && (was_in_doubt || arrived_.has_gaps() || ack.duplicated > Bytes()))
    moderate(count);
  if (state_ == State::fast_recovery) {
    // The queue that overflowed is still full, so send little more than has left it (RFC 6937).
    const Bytes delivered = unsettled - arrived_.missing({Bytes(), sent_});
    recovery_window_ = std::min(window_, in_flight() + delivered + mss_);
  }
}

/// A retransmission that arrives ahead of an earlier one shows that one lost. Kernels that probe
/// for tail losses know this too (RFC 8985).
bool SendWindow::reveals_lost_retransmission(const Ack& ack) const {
  if (!recovering() || params_.probe_timeout == Time()) return false;
  return arrived_.missing({ack.selective.begin, std::min(ack.selective.end, resent_below_)}) >
         Bytes();
}

void SendWindow::grow(Bytes delivered) {
  // A window that the sender does not fill has not been tested, and stays as it is.
  if (window_ < threshold_) {
    window_ = std::max(window_, std::min({window_ + delivered, threshold_, peak_in_flight_ * 2}));
  } else if (window_ < peak_in_flight_ + mss_ * 2) {
    window_ += mss_.scaled(ratio(delivered, window_));
  }
}

/// Old kernels let no acknowledgement release more than a few frames while frames are out of order,
/// and do that by cutting the window. So each batch that a card delivers late costs some of it.
void SendWindow::moderate(std::int64_t acks) {
  if (params_.max_burst == 0) return;
  window_ =
      std::min(window_, in_flight() + mss_ * (params_.max_burst * std::max<std::int64_t>(acks, 1)));
}

void SendWindow::find_losses() {
  const Bytes highest = arrived_.highest();
  Bytes lost_below = probed_ ? highest : highest - mss_ * reordering_;
  if (duplicate_acks_ >= reordering_) {
    // Short frames are too few bytes for the rule above.
    const Bytes gap_end = arrived_.first_gap({Bytes(), highest}).end;
    lost_below = std::max(lost_below, std::min(gap_end, acknowledged() + mss_));
  }
  if (!recovering()) {
    if (lost_below <= acknowledged()) return;
    reduce(State::fast_recovery);
  }
  lost_below_ = std::max(lost_below_, lost_below);
  disorder_ = std::max(disorder_, highest - acknowledged());
  // Frames sent well after the last retransmission have arrived, so what is still missing is lost.
  if (lost_below > sent_at_last_resend_) resent_below_ = acknowledged();
}

void SendWindow::reduce(State state) {
  if (!recovering()) {
    earlier_threshold_ = std::max(threshold_, window_);
    threshold_ = std::max(window_ / 2, mss_ * 2);
    resent_ = disorder_ = Bytes();
  }
  state_ = state;
  window_ = state == State::timed_out ? mss_ : threshold_;
  peak_in_flight_ = window_;
  recovered_at_ = sent_at_last_resend_ = sent_;
  lost_below_ = resent_below_ = acknowledged();
  probed_ = false;
}

void SendWindow::tolerate_reordering(Bytes distance) {
  if (distance <= mss_ * reordering_) return;
  const std::int64_t frames =
      std::min<std::int64_t>(ceil_div(distance, mss_), params_.max_reordering);
  reordering_ = std::max(reordering_, frames);
}

/// If all that was resent arrived twice, nothing was lost: slow start wins the old window back.
void SendWindow::undo(Bytes duplicated) {
  if (resent_ <= Bytes()) return;
  resent_ -= duplicated;
  if (resent_ > Bytes() || state_ == State::timed_out) return;
  tolerate_reordering(disorder_);
  threshold_ = earlier_threshold_;
  state_ = State::open;
}

ByteRange SendWindow::probe() {
  probed_ = true;
  return {std::max(acknowledged(), sent_ - mss_), sent_};
}

void SendWindow::time_out() {
  reduce(State::timed_out);
  lost_below_ = sent_;
  reordering_ = params_.reordering;
}

void SendWindow::restart() {
  // What still counts as in flight arrived long ago, and only its acknowledgement was put off.
  window_ = std::min(window_, mss_ * params_.initial_window + in_flight());
  peak_in_flight_ = Bytes();
}

}  // namespace weft
