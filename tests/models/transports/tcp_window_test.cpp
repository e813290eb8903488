#include <doctest/doctest.h>

#include <vector>

#include "models/transports/tcp/framing.hpp"
#include "models/transports/tcp/send_window.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr Bytes mss = 1000_B;

TcpParams linux_like() {
  TcpParams params;
  params.mtu = 1500_B;
  params.frame_overhead = 38_B;
  params.initial_window = 10;
  params.reordering = 3;
  params.max_reordering = 300;
  return params;
}

ByteRange frames(int first, int end) {
  return {mss * first, mss * end};
}

/// Frames before `next` have arrived, and so has `beyond`.
Ack ack(int next, ByteRange beyond = {}, Bytes duplicated = {}) {
  return {.next = mss * next, .window_end = 1_MiB, .selective = beyond, .duplicated = duplicated};
}

TEST_CASE("a frame carries 1448 bytes in 1538, and one byte more takes another") {
  const Framing framing(linux_like());
  CHECK(framing.on_wire(Bytes()) == 90_B);
  CHECK(framing.on_wire(1447_B) == 1537_B);
  CHECK(framing.on_wire(1448_B) == 1538_B);
  CHECK(framing.on_wire(1449_B) == 1538_B + 91_B);
}

TEST_CASE("without timestamps a short frame is padded to the Ethernet minimum") {
  TcpParams params = linux_like();
  params.timestamps = false;
  const Framing framing(params);
  CHECK(framing.mss() == 1460_B);
  CHECK(framing.on_wire(Bytes()) == 84_B);
  CHECK(framing.on_wire(6_B) == 84_B);
  CHECK(framing.on_wire(7_B) == 85_B);
}

TEST_CASE("byte ranges agree with a flag for each byte") {
  constexpr int length = 200;
  Random random(1);
  const auto any_range = [&](std::uint64_t longest) {
    const auto begin = static_cast<std::int64_t>(random.below(length - longest));
    return ByteRange{Bytes(begin),
                     Bytes(begin + 1 + static_cast<std::int64_t>(random.below(longest)))};
  };
  for (int trial = 0; trial < 50; ++trial) {
    ByteRanges ranges;
    std::vector<bool> arrived(length);
    for (int step = 0; step < 80; ++step) {
      const ByteRange added = any_range(10);
      ranges.insert(added);
      std::fill(arrived.begin() + added.begin.count(), arrived.begin() + added.end.count(), true);

      const ByteRange asked = any_range(60);
      const auto begin = arrived.begin() + asked.begin.count();
      const auto end = arrived.begin() + asked.end.count();
      const auto gap = std::find(begin, end, false);
      REQUIRE(ranges.missing(asked).count() == std::count(begin, end, false));
      REQUIRE(ranges.first_gap(asked).size().count() == std::find(gap, end, true) - gap);
      REQUIRE(ranges.contiguous().count() == std::ranges::find(arrived, false) - arrived.begin());
    }
  }
}

TEST_CASE("an old kernel cuts its window to what is under way while frames are out of order") {
  const auto window_after = [](int max_burst, bool overtaken) {
    TcpParams params = linux_like();
    params.max_burst = max_burst;
    params.reordering = 127;
    SendWindow window(params, mss, 1_MiB);
    window.record_sent(frames(0, 10));
    window.acknowledge(overtaken ? ack(0, frames(2, 8)) : ack(6), 1);
    return window.congestion_window();
  };
  CHECK(window_after(3, true) == mss * (4 + 3));
  CHECK(window_after(0, true) == mss * 10);
  CHECK(window_after(3, false) == mss * (10 + 6));
}

TEST_CASE("a sender with ten frames in flight") {
  const TcpParams params = linux_like();
  SendWindow window(params, mss, 1_MiB);
  window.record_sent(frames(0, 10));
  CHECK(window.room() == Bytes());

  SUBCASE("doubles its window in a round trip") {
    window.acknowledge(ack(10), 5);
    CHECK(window.room() == mss * 20);
  }
  SUBCASE("does not grow a window that it has not filled") {
    window.acknowledge(ack(10), 5);
    window.record_sent(frames(10, 12));
    window.acknowledge(ack(12), 1);
    CHECK(window.room() == mss * 20);
  }
  SUBCASE("resends the first on the third duplicate acknowledgement, and halves its window") {
    window.acknowledge(ack(0, frames(1, 2)), 1);
    window.acknowledge(ack(0, frames(1, 3)), 1);
    CHECK(window.next_retransmission().empty());
    window.acknowledge(ack(0, frames(1, 4)), 1);
    CHECK(window.next_retransmission() == frames(0, 1));
    CHECK(window.congestion_window() == mss * 5);
    window.record_sent(frames(0, 1));
    CHECK(window.next_retransmission().empty());

    window.acknowledge(ack(10), 1);
    CHECK_FALSE(window.recovering());
    window.record_sent(frames(10, 15));
    SUBCASE("and then adds one frame in a round trip") {
      window.acknowledge(ack(15), 3);
      CHECK(window.congestion_window() == mss * 6);
    }
    SUBCASE("but wins it back, and tolerates more, if the frame was only late") {
      window.acknowledge(ack(10, {}, mss), 1);
      window.acknowledge(ack(15), 3);
      CHECK(window.congestion_window() == mss * 10);
      window.record_sent(frames(15, 25));
      window.acknowledge(ack(15, frames(16, 19)), 3);
      CHECK_FALSE(window.recovering());
    }
  }
  SUBCASE("starts again from one frame after a timeout") {
    window.time_out();
    CHECK(window.next_retransmission() == frames(0, 1));
    window.record_sent(frames(0, 1));
    window.acknowledge(ack(1), 1);
    CHECK(window.next_retransmission() == frames(1, 3));
  }
  SUBCASE("learns of a lost tail from the answer to its probe") {
    window.acknowledge(ack(8), 4);
    CHECK(window.probe() == frames(9, 10));
    window.acknowledge(ack(8, frames(9, 10)), 1);
    CHECK(window.next_retransmission() == frames(8, 9));
  }
}

TEST_CASE("the receiver's window bounds the sender to the byte") {
  const TcpParams params = linux_like();
  SendWindow window(params, mss, 4001_B);
  window.record_sent(frames(0, 4));
  CHECK(window.room() == 1_B);
}

}  // namespace
}  // namespace weft
