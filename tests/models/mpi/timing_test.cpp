#include <doctest/doctest.h>

#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

using namespace std::string_literals;

using doctest::Approx;

const std::string one_message = either("send: {to: 1, size: size}", "recv: {from: 0}");
const std::string stream = either("{repeat: count, do: [isend: {to: 1, size: size}]}, waitall",
                                  "{repeat: count, do: [irecv: {from: 0}]}, waitall");

double one_way(int size, Overrides overrides = {}) {
  overrides.emplace_back("size", std::to_string(size));
  return nanoseconds_of(one_message, overrides);
}

/// What each further message adds to a long run, once registration and caches are warm.
double per_message(const std::string& program, int size, Overrides overrides = {}) {
  overrides.emplace_back("size", std::to_string(size));
  overrides.emplace_back("count", "40");
  const double shorter = nanoseconds_of(program, overrides);
  overrides.back().second = "80";
  return (nanoseconds_of(program, overrides) - shorter) / 40;
}

Overrides on_node(Overrides overrides = {}) {
  overrides.insert(overrides.end(), {{"nodes", "1"}, {"per_node", "2"}});
  return overrides;
}

// The stages of one packet of `bytes`, the library's header included.
double bus(double bytes) {
  return (bytes + 64) / 2;
}
double wire(double bytes) {
  return bytes + 28 + 100;
}
constexpr double to_adapter = 100 + 1000 + 200;  // doorbell, latency, request
constexpr double fetch = 2 * 100 + 300;
constexpr double take = 200 + 50;
/// From the start of sending a bare header until the receiver has dealt with it.
const double control = 100 + 32 + to_adapter + bus(32) + wire(32) + bus(32) + 100 + take;

TEST_CASE("an eager message is copied, fetched, sent, stored and copied again") {
  const double sender = 10 + 100 + 1024 / 4.0;
  const double receiver = take + 1024 / 2.0;
  CHECK(one_way(1024) ==
        sender + to_adapter + fetch + bus(1056) + wire(1056) + bus(1056) + 100 + receiver);
}

TEST_CASE("a packet up to the inline limit is written by the core and not fetched") {
  const double inlined =
      110 + 96 / 4.0 + 128 + to_adapter + 2 * bus(128) + wire(128) + 100 + take + 48;
  CHECK(one_way(96) == inlined);
  // One more byte, which the wire pads to four.
  CHECK(one_way(97) == inlined - 128 + fetch + 0.25 + 1 + 4 + 0.5);
}

TEST_CASE("in a job with dynamic connections, a change of peer costs a reconnection") {
  const auto added = [](const char* peers, const char* from) {
    const std::string program = either(
        "{repeat: 4, as: i, do: [sendrecv: {to: 1 + i % count, from: 1 + i % count, size: 8}]}",
        "{if: rank <= count, then: [{repeat: 4 // count, do: [recv: {from: 0}, "
        "send: {to: 0, size: 8}]}]}");
    const Overrides job = {{"nodes", "3"}, {"count", peers}};
    Overrides dynamic = job;
    dynamic.insert(dynamic.end(),
                   {{"mpi.dynamic_from", from}, {"network.adapter.reconnect_time", "1us"}});
    return nanoseconds_of(program, dynamic) - nanoseconds_of(program, job);
  };
  CHECK(added("2", "4") == 0);
  // Each rank's first send connects too.
  CHECK(added("1", "3") == (1 + 1) * 1000);
  CHECK(added("2", "3") == (4 + 2) * 1000);
}

TEST_CASE("past the MTU, packets are pipelined and each has its own headers") {
  // 2016 and 3040 bytes fill two and three packets; the wire is the slowest stage.
  const Overrides mtu = {{"mpi.mtu", "1024"}};
  CHECK(one_way(3040, mtu) - one_way(2016, mtu) == 1024 / 4.0 + (1024 + 28) + 1024 / 2.0);
}

TEST_CASE("freshly copied data leaves at the snoop rate, and a rendezvous does not") {
  const Overrides slow = {{"nodes.memory.snoop_rate", "250MB/s"}};
  CHECK(per_message(stream, 4096, slow) == 200 + (4096 + 32) * 4);
  CHECK(per_message(stream, 65536, slow) == per_message(stream, 65536));
}

TEST_CASE("a put is a request, a reply and a write, with registration on both sides") {
  const double registration = 10'000 + 4 * 1000;
  const double first_packet = bus(2048);
  const double write = 100 + to_adapter + fetch + first_packet + 16384 + 8 * 28 + 16 + 100;
  // The finish is on the heels of the write, and waits for its last packet to reach memory.
  CHECK(one_way(16384) == 10 + 30 + control + 30 + registration + control + registration + write +
                              2048 / 2.0 + 100 + take);
}

TEST_CASE("a get registers before the request, and the sender ends last") {
  const double registration = 10'000 + 4 * 1000;
  const double request = 100 + to_adapter + bus(0) + wire(16);
  const double response =
      400 + fetch + 1000 + 200 + bus(2048) + 16384 + 8 * 28 + 100 + bus(2048) + 100;
  CHECK(one_way(16384, {{"mpi.rendezvous", "get"}}) ==
        10 + 30 + registration + control + 30 + registration + request + response + 10 + control);
}

TEST_CASE("registration is paid once for a cached buffer, and every time otherwise") {
  const auto loop = [](const std::string& buffer) {
    return either("{repeat: count, do: [send: {to: 1, size: size" + buffer + "}]}",
                  "{repeat: count, do: [recv: {from: 0" + buffer + "}]}");
  };
  const double warm = per_message(loop(""), 16384);
  CHECK(per_message(loop(", buffer: fresh"), 16384) - warm == 2 * 14'000);
  CHECK(per_message(loop(""), 16384, {{"mpi.registration_cache", "0"}}) - warm == 2 * 14'000);
}

TEST_CASE("the registration cache holds exactly its size, and drops the buffer used longest ago") {
  const auto registrations = [](const std::string& buffers, int size) {
    std::string sends;
    for (const char buffer : buffers)
      sends += "send: {to: 1, size: size, buffer: "s + buffer + "}, ";
    const std::string loop =
        either("{repeat: count, do: [" + sends + "]}",
               "{repeat: count * " + std::to_string(buffers.size()) + ", do: [recv: {from: 0}]}");
    return (per_message(loop, 16384, {{"mpi.registration_cache", std::to_string(size)}}) -
            per_message(loop, 16384)) /
           14'000;
  };
  for (int size = 1; size <= 4; ++size) {
    CHECK(registrations("abcde"s.substr(0, static_cast<std::size_t>(size)), size) == 0);
    CHECK(registrations("abcde"s.substr(0, static_cast<std::size_t>(size) + 1), size) == size + 1);
  }
  CHECK(registrations("abacad", 3) == 3);
}

TEST_CASE("a pipelined rendezvous registers one piece while another moves") {
  const double whole = one_way(1 << 22);
  const double pipelined = one_way(1 << 22, {{"mpi.direct_fragment", "256KiB"}});
  const double on_wire = (1 << 22) * 2076.0 / 2048;
  CHECK(whole == Approx(on_wire + 2 * 1'034'000).epsilon(0.01));
  // Only the receiver's first four pieces and the sender's first are registered in the open.
  CHECK(pipelined == Approx(on_wire + 2 * 74'000).epsilon(0.06));
}

TEST_CASE("a rendezvous by copy registers nothing") {
  const double copied = one_way(65536, {{"mpi.rendezvous", "copy"}});
  CHECK(copied ==
        one_way(65536, {{"mpi.rendezvous", "copy"}, {"network.adapter.register_call", "1s"}}));
  CHECK(copied == one_way(65536, {{"mpi.copy_below", "65537"}}));
  CHECK(one_way(65536) == one_way(65536, {{"mpi.copy_below", "65536"}}));
}

TEST_CASE("a stream runs at the pace of its slowest stage") {
  SUBCASE("the link") {
    CHECK(per_message(stream, 4064) == 2 * 2076);
  }
  SUBCASE("the queue pair and the bus") {
    CHECK(
        per_message(stream, 2016, {{"network.link", "qdr-4x"}, {"mpi.receive_overhead", "1ns"}}) ==
        Approx(200 + bus(2048)));
  }
  SUBCASE("the receiving core") {
    CHECK(per_message(stream, 0) == Approx(take));
  }
  SUBCASE("the card") {
    CHECK(per_message(stream, 0, {{"network.adapter.message_gap", "3us"}}) == 3000);
  }
}

TEST_CASE("pairs share the card's message rate but not each other's request time") {
  const std::string pairs = R"([{repeat: count, do: [{if: node == 0,
      then: [send: {to: rank + 4, size: 0}], else: [recv: {from: rank - 4}]}]}])";
  CHECK(per_message(pairs, 0, {{"per_node", "4"}, {"network.adapter.message_gap", "1us"}}) ==
        Approx(4000));
  CHECK(per_message(pairs, 0, {{"per_node", "4"}, {"network.adapter.request_time", "1us"}}) ==
        Approx(1000 + bus(32)).epsilon(0.01));
}

TEST_CASE("a parallel bus carries both directions, and PCIe one each") {
  const std::string exchange =
      "[{repeat: count, do: [sendrecv: {to: 1 - rank, from: 1 - rank, size: size}]}]";
  const Overrides fast_link = {{"network.link", "edr-4x"}, {"nodes.bus.reverse_load", "0.001"}};
  Overrides shared = fast_link;
  shared.emplace_back("nodes.bus.shared", "true");
  CHECK(per_message(exchange, 1 << 22, fast_link) == Approx((1 << 22) / 2.0).epsilon(0.01));
  CHECK(per_message(exchange, 1 << 22, shared) == Approx(1 << 22).epsilon(0.02));
}

TEST_CASE("long messages are striped over rails, and ports of one card share its slot") {
  const Overrides bus_bound = {{"network.link", "qdr-4x"}};
  const auto with = [&](const char* key) {
    Overrides overrides = bus_bound;
    overrides.emplace_back(key, "2");
    return per_message(stream, 1 << 20, overrides);
  };
  const double one = per_message(stream, 1 << 20, bus_bound);
  CHECK(with("network.ports") == Approx(one).epsilon(0.01));
  CHECK(with("network.adapters") == Approx(one / 2).epsilon(0.01));
}

TEST_CASE("a short message is not held up by another rank's long one") {
  const std::string program = R"([
      {if: rank == 0, then: [send: {to: 2, size: 64MiB}]}, {if: rank == 2, then: [recv: {from: 0}]},
      {if: rank == 1, then: [compute: 50ms, send: {to: 3, size: 8}]},
      {if: rank == 3, then: [compute: 50ms, {time: wait, do: [recv: {from: 1}]}]}]
metrics: {wait: {value: max(wait), unit: ns}})";
  CHECK(run_round(program, {{"per_node", "2"}}).metrics.at(0).value < control + 3 * 2076);
}

TEST_CASE("shared memory costs what moving cache lines between the two cores does") {
  CHECK(one_way(64, on_node()) == 10 + 20 + 2 * 16 + 50 + 40 + 2 * 16);
  // One more byte takes a cell, whose first line each side must fetch.
  CHECK(one_way(65, on_node()) == 10 + 20 + 50 + 16.25 + 50 + 40 + 50 + 16.25);
  CHECK(one_way(1000, on_node({{"map_by", "socket"}})) ==
        10 + 20 + 200 + 1000 + 200 + 40 + 200 + 1000);
}

TEST_CASE("a double copy is pipelined, and a single copy is the receiver's alone") {
  const std::string loop = either("{repeat: count, do: [send: {to: 1, size: size}]}",
                                  "{repeat: count, do: [recv: {from: 0}]}");
  const int size = 1 << 20;
  // The receiver is the slower side; the handshake and the first copy in are not overlapped.
  CHECK(per_message(loop, size, on_node()) == Approx(129 * (40 + 2 * 50 + 2048)).epsilon(0.001));
  const double handshake = 10 + 30 + 20 + 50 + 40 + 30 + 20 + 10 + 20 + 50 + 40;
  CHECK(per_message(loop, size, on_node({{"mpi.shm.rendezvous", "get"}})) ==
        handshake + 1000 + size / 8.0);
}

TEST_CASE("copies slow down once their buffers leave the cache, and then share the memory") {
  const std::string pairs = R"([{repeat: count, do: [{if: rank % 2 == 0,
      then: [send: {to: rank + 1, size: size}], else: [recv: {from: rank - 1}]}]}])";
  Overrides overrides = {{"nodes", "1"},
                         {"per_node", "4"},
                         {"nodes.cores_per_socket", "4"},
                         {"mpi.shm.rendezvous", "get"}};
  CHECK(per_message(pairs, 1 << 19, overrides) == Approx((1 << 19) / 8.0).epsilon(0.03));
  CHECK(per_message(pairs, 1 << 21, overrides) == Approx(1 << 21).epsilon(0.01));
  overrides.emplace_back("nodes.memory.bandwidth", "1GB/s");
  // Two pairs each read the source, read the target and write it back.
  CHECK(per_message(pairs, 1 << 21, overrides) == Approx(2 * 3 * (1 << 21)).epsilon(0.01));
}

TEST_CASE("a single copy of what was just received runs at the rate between the two cores") {
  const std::string chain =
      "[{repeat: count, do: [bcast: {size: size, algorithm: pipeline}, barrier]}]";
  constexpr int size = 1 << 16;
  const auto with = [&](const char* ranks, const char* rate) {
    return per_message(chain, size,
                       {{"nodes", "1"},
                        {"per_node", ranks},
                        {"nodes.cores_per_socket", "4"},
                        {"mpi.shm.rendezvous", "get"},
                        {"nodes.memory.same_socket.rate", rate}});
  };
  // Only the third rank reads what another has written, and the second must then take it back.
  CHECK(with("2", "2GB/s") == with("2", "4GB/s"));
  CHECK(with("3", "2GB/s") - with("3", "4GB/s") == Approx(1.5 * (size / 2.0 - size / 4.0)));
}

/// Rank 2 sends its vector to rank 1, which sends the sum to rank 0.
double reduce_along_three(const char* size, Overrides overrides) {
  overrides.insert(
      overrides.end(),
      {{"nodes", "1"}, {"per_node", "3"}, {"nodes.cores_per_socket", "4"}, {"size", size}});
  return nanoseconds_of("[reduce: {size: size, algorithm: pipeline}]", overrides);
}

TEST_CASE("a single copy of what was just reduced runs at the rate between the two cores") {
  const auto with = [](const char* rate) {
    return reduce_along_three("2048", {{"mpi.shm.eager_limit", "1KiB"},
                                       {"mpi.shm.rendezvous", "get"},
                                       {"nodes.memory.same_socket.rate", rate}});
  };
  CHECK(with("2GB/s") - with("4GB/s") == 2048 / 2 - 2048 / 4);
}

TEST_CASE("writing a rank's cells does not bring its partial sums into the cache") {
  // Each of the two sends misses on the cells, which makes half of its copy four times as slow.
  CHECK(reduce_along_three("4096", {{"mpi.shm.one_queue", "true"}}) -
            reduce_along_three("4096", {}) ==
        2 * (2048 - 2048 / 4));
}

TEST_CASE("copies from another socket share the link to it") {
  const std::string pairs = R"([{repeat: count, do: [{if: rank < 2,
      then: [send: {to: rank + 2, size: size}], else: [recv: {from: rank - 2}]}]}])";
  const Overrides slow = {
      {"nodes", "1"}, {"per_node", "4"}, {"nodes.memory.socket_link", "500MB/s"}};
  CHECK(per_message(pairs, 4000, slow) == Approx(2 * 4000 * 2).epsilon(0.01));
}

TEST_CASE("a second sender costs a miss on a queue that all share, or else longer polling") {
  const std::string program = R"([{if: rank == 0, then: [recv: {from: 1}, recv: {from: 2}],
      else: [compute: rank * 10us, send: {to: 0, size: 0}]}])";
  const auto with = [&](const char* key, const char* value) {
    return nanoseconds_of(program, {{"nodes", "1"}, {"per_node", "3"}, {key, value}});
  };
  const double plain = 20000 + 10 + 20 + 200 + 40;
  CHECK(with("mpi.poll_overhead", "7ns") == plain + 7);
  CHECK(with("mpi.shm.one_queue", "true") == plain + 200);
}

TEST_CASE("a rank pays a detour unless its socket has a card") {
  const std::string program = R"([{if: rank == 2, then: [send: {to: 4, size: 0}]},
      {if: rank == 4, then: [recv: {from: 2}]}])";
  const auto with = [&](const char* detour, const char* cards) {
    return nanoseconds_of(
        program,
        {{"per_node", "4"}, {"nodes.bus.far_latency", detour}, {"network.adapters", cards}});
  };
  CHECK(with("300ns", "1") == with("0s", "1") + 300);
  CHECK(with("300ns", "2") == with("0s", "2"));
}

TEST_CASE("ranks that are all bound far pay the detour at both ends, on one socket too") {
  const Overrides far = {
      {"nodes.sockets", "1"}, {"nodes.bus.far", "all"}, {"nodes.bus.far_latency", "300ns"}};
  CHECK(one_way(8, far) == one_way(8) + 2 * 300);
}

TEST_CASE("far ranks share the link between sockets, and near ones do not use it") {
  const auto each_message = [](const char* senders, const char* far) {
    const std::string program = std::string("[{if: ") + senders + R"(, then: [
        {repeat: count, do: [isend: {to: 4 + rank % 2, size: size}]}, waitall]},
        {if: rank >= 4, then: [{repeat: 'count * (rank < 6)', do: [irecv: {from: any}]}, waitall]}])";
    return per_message(
        program, 1 << 18,
        {{"per_node", "4"}, {"nodes.bus.far", far}, {"nodes.bus.far_rate", "250MB/s"}});
  };
  const double two_messages = 2 << 18;
  CHECK(each_message("rank == 2 or rank == 3", "by-socket") ==
        Approx(two_messages * 4).epsilon(0.01));
  CHECK(each_message("rank < 2", "all") == Approx(two_messages * 4).epsilon(0.01));
  CHECK(each_message("rank < 2", "by-socket") == Approx(two_messages * 2076 / 2048).epsilon(0.01));
}

TEST_CASE("without shared memory a message crosses the bus twice, and no wire") {
  const Overrides looped = on_node({{"mpi.on_node", "network"}});
  CHECK(one_way(1024, looped) == one_way(1024) - wire(1056));
  // The bus carries twice what the link would.
  CHECK(per_message(stream, 1 << 18,
                    on_node({{"mpi.on_node", "network"}, {"nodes.bus.reverse_load", "0.001"}})) ==
        Approx((1 << 18) / 2.0).epsilon(0.02));
}

TEST_CASE("with network-for-long, only the data of a rendezvous leaves shared memory") {
  const Overrides mixed = on_node({{"mpi.on_node", "network-for-long"},
                                   {"nodes.bus.reverse_load", "0.001"},
                                   {"mpi.rendezvous", "get"},
                                   {"mpi.shm.eager_limit", "16KiB"},
                                   {"mpi.shm.counted_header", "1"}});
  CHECK(one_way(16383, mixed) == one_way(16383, on_node({{"mpi.shm.eager_limit", "16KiB"},
                                                         {"mpi.shm.counted_header", "1"}})));
  const double on_node_control = 20 + 50 + 40;
  const double registration = 10'000 + 4 * 1000;
  const double request = 100 + to_adapter + bus(0);
  const double response = 400 + fetch + 1000 + 200 + bus(16384) + bus(2048) + 100;
  CHECK(one_way(16384, mixed) ==
        Approx(10 + 2 * (30 + registration + on_node_control) + request + response + 10)
            .epsilon(0.002));
}

TEST_CASE("a send that fits its completion entry is found sooner") {
  const Overrides scatters = {{"network.adapter.inline_receive", "40"},
                              {"network.adapter.scatter_time", "90ns"}};
  CHECK(one_way(8, scatters) == one_way(8));
  CHECK(one_way(9, scatters) == one_way(9) + 90);
}

}  // namespace
}  // namespace weft
