#include "models/node/core.hpp"

#include <algorithm>

namespace weft {

int SharedCore::admit(Event& resume) {
  seats_.push_back({&resume, seats_.empty() ? State::running : State::spinning});
  return static_cast<int>(seats_.size()) - 1;
}

bool SharedCore::claim(int seat) {
  catch_up();
  const Time now = events_.now();
  const State before = at(seat).state;
  if (before == State::ready) return false;
  if (seat == current_ && before != State::asleep && now < slice_end_) {
    at(seat).state = State::running;
    return true;
  }
  at(seat).state = State::ready;
  ++ready_;
  // The scheduler favours a thread that has slept over one that has been burning the core.
  if (before == State::asleep && at(current_).state == State::spinning) {
    hand_to(seat);
  } else {
    if (seat == current_) slice_end_ = now;
    dispatch();
  }
  return false;
}

void SharedCore::idle(int seat, State state) {
  at(seat).state = state;
  dispatch();
}

/// While nobody has work, the spinners' slices pass without events.
void SharedCore::catch_up() {
  const Time now = events_.now();
  if (ready_ > 0 || at(current_).state != State::spinning || now < slice_end_) return;
  const std::int64_t slices = (now - slice_end_).count() / params_.time_slice.count() + 1;
  slice_end_ += params_.time_slice * slices;
  const auto spinners = std::ranges::count(seats_, State::spinning, &Seat::state);
  for (std::int64_t turn = 0; turn < slices % spinners; ++turn) current_ = next_awake();
}

void SharedCore::dispatch() {
  const State state = at(current_).state;
  if (state == State::running) return;
  if (state != State::spinning || events_.now() >= slice_end_) hand_to(next_awake());
  if (at(current_).state == State::spinning && ready_ > 0) alarm_.ring_by(slice_end_);
}

void SharedCore::hand_to(int seat) {
  const Time start = events_.now() + (seat == current_ ? Time() : params_.context_switch);
  current_ = seat;
  slice_end_ = start + params_.time_slice;
  if (at(seat).state != State::ready) return;
  at(seat).state = State::running;
  --ready_;
  events_.schedule(start, *at(seat).resume);
}

/// The current thread itself comes last, and stands in if all sleep.
int SharedCore::next_awake() {
  const int count = static_cast<int>(seats_.size());
  for (int step = 1; step < count; ++step) {
    const int seat = (current_ + step) % count;
    if (at(seat).state != State::asleep) return seat;
  }
  return current_;
}

}  // namespace weft
