#include <doctest/doctest.h>

#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

using doctest::Approx;

/// What cold paths add to a run in which rank 0 does `steps`, with two sends to rank 1 among them.
double added(const std::string& steps, Overrides overrides = {}) {
  const std::string program = either(steps, "recv: {from: 0}, recv: {from: 0}");
  const double warm = nanoseconds_of(program, overrides);
  overrides.insert(
      overrides.end(),
      {{"mpi.cold.library", "4us"}, {"mpi.cold.kernel", "10us"}, {"mpi.cold.after", "1ms"}});
  return nanoseconds_of(program, overrides) - warm;
}

const std::string send = "send: {to: 1, size: size}";
const std::string two_sends = send + ", " + send;

TEST_CASE("the first message after computing pays by the square root of the time, up to a limit") {
  CHECK(added(two_sends) == 0);
  CHECK(added("compute: 10us, " + two_sends) == Approx(400));
  CHECK(added("compute: 250us, " + two_sends) == Approx(2000));
  CHECK(added("compute: 200us, compute: 50us, " + two_sends) == Approx(2000));
  CHECK(added("compute: 1s, " + two_sends) == Approx(4000));
  CHECK(added("compute: 250us, " + send + ", compute: 250us, " + send) == Approx(4000));
}

TEST_CASE("only a message that enters the kernel pays for the kernel's path") {
  const std::string steps = "compute: 1ms, " + two_sends;
  const auto on_node = [&](const char* size, const char* rendezvous, const char* copy) {
    return added(steps, {{"nodes", "1"},
                         {"per_node", "2"},
                         {"size", size},
                         {"mpi.shm.counted_header", "0"},
                         {"mpi.shm.rendezvous", rendezvous},
                         {"mpi.shm.single_copy", copy}});
  };
  CHECK(on_node("8192", "get", "kernel") == Approx(4000));
  CHECK(on_node("8193", "get", "kernel") == Approx(14000));
  CHECK(on_node("8193", "get", "mapped") == Approx(4000));
  CHECK(on_node("8193", "copy", "kernel") == Approx(4000));
  CHECK(added(steps, {{"network.transport", "tcp"},
                      {"network.link", "10Gb/s"},
                      {"mpi.library", "openmpi-4.1"}}) == Approx(14000));
}

}  // namespace
}  // namespace weft
