#include "models/node/memory.hpp"

#include <doctest/doctest.h>

#include "models/node/placement.hpp"
#include "sim/event_queue.hpp"
#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

constexpr Rate gigabytes(double rate) {
  return Rate::bytes_per_second(rate * 1e9);
}

/// Two sockets, each of two memory domains, of one die, of two caches, of two cores.
HostParams chiplets() {
  return {.sockets = 2,
          .cores_per_socket = 8,
          .processor = {.cores_per_cache = 2, .cores_per_die = 4, .memory_domains = 2},
          .memory = {.core_cache = 1_MiB,
                     .cache = 64_MiB,
                     .same_cache = {10_ns, gigabytes(10)},
                     .same_socket = {20_ns, gigabytes(5)},
                     .cross_socket = {30_ns, gigabytes(2)}}};
}

/// A node whose cores all start at 0 and copy at 10 GB/s, so that a megabyte takes 100 us.
struct Bench {
  static constexpr Bytes size = 1'000'000_B;
  static constexpr Rate rate = gigabytes(10);

  explicit Bench(const HostParams& host) : placement({1, 16, 16}, host), memory(host, 1, events) {}

  [[nodiscard]] Cpu core(int rank) const {
    return {.rank = rank, .place = placement.place_of(rank)};
  }
  double fill(int rank, Buffer buffer = {Buffer::fresh, size}) {
    Cpu cpu = core(rank);
    memory.copy_into(cpu, buffer.extent, buffer, rate);
    return cpu.now.in_microseconds();
  }
  /// Into a buffer that is too short to be tracked.
  double read(int rank, int owner, std::int32_t buffer) {
    Cpu cpu = core(rank);
    memory.read_remote(cpu, Delay::copy, size, rate,
                       {owner, placement.place_of(owner).cache_domain, {buffer, size}}, {});
    return cpu.now.in_microseconds();
  }
  void warm(int rank, int owner, std::int32_t buffer) {
    memory.touch(core(rank), owner, {buffer, size});
  }

  EventQueue events;
  Placement placement;
  Memory memory;
};

TEST_CASE("two cores are as far apart as their caches") {
  const auto latency = [](const HostParams& host, int other) {
    const Bench bench(host);
    return bench.memory.path(0, bench.core(other).place.cache_domain).latency;
  };
  HostParams host = chiplets();
  CHECK(latency(host, 1) == 10_ns);
  CHECK(latency(host, 2) == 20_ns);
  CHECK(latency(host, 7) == 20_ns);
  CHECK(latency(host, 8) == 30_ns);
  host.processor = {};
  CHECK(latency(host, 1) == 20_ns);
}

TEST_CASE("a core keeps of two buffers what its own cache holds") {
  HostParams host = chiplets();
  host.memory.shared_copy_rate = gigabytes(5);
  Bench bench(host);
  const auto again = [&](Bytes size) {
    bench.fill(0, {Buffer::receive, size});
    return bench.fill(0, {Buffer::receive, size});
  };
  CHECK(again(512_KiB) == doctest::Approx(524288 / 10e3).epsilon(1e-7));
  CHECK(again(512_KiB + 1_B) > 524289 / 10e3);
  CHECK(again(2_MiB) == doctest::Approx(524288 / 10e3 + 3 * 524288 / 5e3));
}

TEST_CASE("the cores of a memory domain share its part of the bandwidth") {
  HostParams host = chiplets();
  host.memory.bandwidth = gigabytes(20);
  Bench bench(host);
  // Each megabyte is read and written back, at 10 GB/s.
  CHECK(bench.fill(0) == 200);
  CHECK(bench.fill(3) == 400);
  CHECK(bench.fill(4) == 200);
  CHECK(bench.read(8, 0, Buffer::fresh) == 500);
}

TEST_CASE("a core waits for no more than its share, however far another has run ahead") {
  HostParams host = chiplets();
  host.memory.bandwidth = gigabytes(20);
  Bench bench(host);
  Cpu ahead = bench.core(0);
  for (int copy = 0; copy < 100; ++copy)
    bench.memory.copy_into(ahead, Bench::size, {Buffer::fresh, Bench::size}, Bench::rate);
  CHECK(ahead.now == 20_ms);
  CHECK(bench.fill(1) == 4 * 200);
}

TEST_CASE("the cores of a die share its link") {
  HostParams host = chiplets();
  host.memory.die_read = gigabytes(4);
  host.memory.die_write = gigabytes(2);
  Bench bench(host);
  CHECK(bench.fill(0) == 500);
  CHECK(bench.fill(2) == 1000);
  CHECK(bench.read(3, 4, Buffer::fresh) == 750);
  CHECK(bench.fill(4) == 500);
}

TEST_CASE("the link between sockets carries twice as much from memory as from a cache") {
  HostParams host = chiplets();
  host.memory.socket_link = gigabytes(1);
  CHECK(Bench(host).read(8, 0, Buffer::fresh) == 500);
  CHECK(Bench(host).read(7, 0, Buffer::fresh) == 100);

  Bench bench(host);
  for (const int reader : {8, 10}) bench.warm(reader, 0, Buffer::receive);
  CHECK(bench.read(8, 0, Buffer::receive) == 1000);
  CHECK(bench.read(9, 0, Buffer::receive) == 1000);  // their cache fetches it once
  CHECK(bench.read(10, 0, Buffer::receive) == 2000);
}

TEST_CASE("a core takes back what another has read before it writes there again") {
  Bench bench(chiplets());
  const Buffer buffer{Buffer::receive, Bench::size};
  CHECK(bench.fill(0, buffer) == 100);
  CHECK(bench.read(8, 0, Buffer::receive) == 500);
  CHECK(bench.fill(0, buffer) == 100 + 500 / 2);
  CHECK(bench.fill(0, buffer) == 100);
}

/// Rank 0 sends `size` from one buffer to all others.
double fan_out(int readers, Overrides overrides, const std::string& receive = "recv: {from: 0}",
               const std::string& after = "") {
  overrides.insert(overrides.begin(), {{"nodes", "1"},
                                       {"per_node", std::to_string(readers + 1)},
                                       {"size", "1MiB"},
                                       {"nodes.cores_per_socket", "16"},
                                       {"nodes.memory.uncached_copy_rate", "8GB/s"},
                                       {"nodes.memory.bandwidth", "10TB/s"},
                                       {"nodes.kernel.contended_pin", "400ns"},
                                       {"mpi.shm.rendezvous", "get"}});
  return nanoseconds_of(
             either("{repeat: ranks - 1, as: i, do: [isend: {to: i + 1, size: size}]}, waitall" +
                        after,
                    receive),
             overrides) /
         1000;
}

TEST_CASE("ranks that copy one buffer in the kernel take turns to pin its pages") {
  const auto about = [](double time) { return doctest::Approx(time).epsilon(0.03).scale(0); };
  const double alone = 1 + 1048576 / 8e3;
  CHECK(fan_out(1, {}) == about(alone));
  CHECK(fan_out(1, {{"nodes.kernel.contended_pin", "4us"}}) == about(alone));
  CHECK(fan_out(10, {}) == about(10 * 256 * 0.4));
  // 4 MiB lie in two page tables.
  CHECK(fan_out(10, {{"size", "4MiB"}}) == about(10 * 1024 * 0.4 / 2));
  CHECK(fan_out(10, {{"mpi.shm.single_copy", "mapped"}}) == about(1048576 / 4e3));
}

TEST_CASE("such copies advance together, and none is left half done by a call that returns") {
  // Served one after another, the second reader would be done after two turns of ten.
  const std::string second = "recv: {from: 0}, {if: rank == 2, then: [compute: 10ms]}";
  CHECK(fan_out(10, {}, second) - 10'000 > 8 * 256 * 0.4);

  // The request has come before the irecv, which therefore copies.
  const std::string late =
      "irecv: {from: 0, tag: 1, request: a}, compute: 20us, test: a, irecv: {from: 0}, "
      "{if: rank == 2, then: [compute: 10ms]}, waitall";
  CHECK(fan_out(10, {}, late, ", {repeat: 10, as: i, do: [send: {to: i + 1, tag: 1, size: 0}]}") -
            10'000 >
        8 * 256 * 0.4);
}

}  // namespace
}  // namespace weft
