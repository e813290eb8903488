#include <doctest/doctest.h>

#include "models/node/bus.hpp"
#include "models/node/interruptions.hpp"
#include "models/node/placement.hpp"

namespace weft {
namespace {

const BusParams pcie1_x8 = {
    .rate = Rate::bytes_per_second(2e9), .payload = 256_B, .overhead = 28_B};

TEST_CASE("each transaction on a bus pays its overhead") {
  const Buses buses(pcie1_x8, 1, 1);
  CHECK(buses.duration(256_B) == 142_ns);
  CHECK(buses.duration(257_B) == 142_ns + Time::nanoseconds(14.5));
  CHECK(1048576 / buses.duration(1_MiB).in_microseconds() == doctest::Approx(1803).epsilon(0.001));
}

TEST_CASE("a bus passes a train on a packet at a time, and never faster than it comes") {
  Buses buses(pcie1_x8, 1, 2);
  const Passage prompt = buses.carry(0, 0, Toward::card, {}, 1_KiB, 256_B);
  CHECK(prompt.head == 142_ns);
  CHECK(prompt.tail == 568_ns);
  CHECK(buses.carry(0, 0, Toward::card, {}, 1_KiB, 256_B).tail == 1136_ns);
  CHECK(buses.carry(0, 1, Toward::card, {Time(), 1_us}, 1_KiB, 256_B).tail == 1142_ns);
}

TEST_CASE("ranks are placed by core, socket, node or list") {
  const auto seat = [](JobShape shape, int rank) {
    const Placement placement(std::move(shape), {.sockets = 2, .cores_per_socket = 2});
    return std::vector{placement.node_of(rank), placement.socket_of(rank), placement.core_of(rank)};
  };
  CHECK(seat({2, 3, 6, MapBy::core}, 4) == std::vector{1, 0, 1});
  CHECK(seat({2, 3, 6, MapBy::socket}, 4) == std::vector{1, 1, 2});
  CHECK(seat({2, 3, 6, MapBy::node}, 4) == std::vector{0, 1, 2});
  CHECK(seat({1, 6, 6, MapBy::core}, 5) == std::vector{0, 0, 1});
  CHECK(seat({2, 1, 2, MapBy::core, {0, 7}}, 1) == std::vector{1, 1, 3});
}

TEST_CASE("a pause costs all of its length during work, and what is left of it during a wait") {
  const KernelParams quiet;
  Interruptions interruptions(quiet, Random(1), {{10_us, 5_us}, {100_us, 5_us}, {200_us, 5_us}});
  CHECK(interruptions.stretch(Time(), 20_us) == 25_us);
  CHECK(interruptions.stretch(103_us, 110_us) == 112_us);
  CHECK(interruptions.stretch(300_us, 310_us) == 310_us);
}

}  // namespace
}  // namespace weft
