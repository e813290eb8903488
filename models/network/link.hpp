#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/error.hpp"
#include "sim/units.hpp"

namespace weft {

class Backlog;
struct InputQueue;

/// The buffer at the far end of one lane of a link, as the sender's credits show it. Credits come
/// back as a fluid, so they cost no events.
class InputBuffer {
 public:
  /// When `packet` will fit, if nothing more is sent; never, until something more moves on.
  [[nodiscard]] Time room_at(Bytes packet, Bytes capacity, Rate rate) const {
    if (held_ == 0_B && packet > capacity) return drained_at_;
    if (held_ + packet > capacity) return Time::never();
    const Time spare = (capacity - held_ - packet) / rate;
    return leaving_ <= spare ? Time() : drained_at_ - spare;
  }

  /// A train needs room only for its first packet: the rest of it is strung out behind.
  void take(Bytes size) { held_ += size; }

  /// `size` has begun to move on, and its last credit will be back at `until`.
  void release(Bytes size, Rate rate, Time now, Time until) {
    invariant(size <= held_, "no more credits come back than were taken");
    held_ -= size;
    leaving_ = std::clamp(drained_at_ - now, Time(), leaving_) + size / rate;
    drained_at_ = std::max(drained_at_, until);
  }

  [[nodiscard]] Bytes held() const { return held_; }

  /// The trains held here, a queue for each output that they wait for.
  InputQueue* queues = nullptr;

 private:
  Bytes held_;    // not yet moving on
  Time leaving_;  // what is moving on, as time on this link
  Time drained_at_;
};

/// One direction of a cable during a run.
struct Link {
  Rate rate;
  Time free_at;
  Bytes carried;
  Backlog* backlog = nullptr;  // only while trains wait for the link
  InputBuffer buffer;          // of lane 0
  int far_device = 0;
  int arriving = 0;  // trains whose event at the node at its end is still to come

  // While the last train to start is a long one, lone packets may slip in between its packets.
  Time next_gap;
  std::uint32_t long_flow = 0;
  std::uint16_t gap_spacing = 0;  // its packets' size
  std::uint16_t gaps = 0;

  // Who used the link last, from which senders learn whether they share it.
  std::uint8_t shared_for = 0;  // trains
  bool dead = false;
  int last_source = -1;
  int last_destination = -1;
};

/// An array whose items come into being a page at a time, so that a small job on a large cluster
/// pays only for what it touches.
template <class T>
class PagedArray {
 public:
  explicit PagedArray(int size) : pages_(static_cast<std::size_t>(size) / page_size + 1) {}

  /// `prepare(item, index)` is called once for each item of a new page.
  template <class Prepare>
  T& at(int index, Prepare prepare) {
    const auto place = static_cast<std::size_t>(index);
    std::unique_ptr<Page>& page = pages_[place / page_size];
    if (!page) fill(page, index - static_cast<int>(place % page_size), prepare);
    return (*page)[place % page_size];
  }

  /// Calls `visit(item, index)` for the items that exist.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      if (!pages_[page]) continue;
      auto index = static_cast<int>(page * page_size);
      for (const T& item : *pages_[page]) visit(item, index++);
    }
  }

 private:
  static constexpr std::size_t page_size = 16;
  using Page = std::array<T, page_size>;

  template <class Prepare>
  [[gnu::cold, gnu::noinline]] static void fill(std::unique_ptr<Page>& page, int index,
                                                Prepare prepare) {
    page = std::make_unique<Page>();
    for (T& item : *page) prepare(item, index++);
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace weft
