#include "tests/support/round_cluster.hpp"

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

constexpr const char* cluster = R"(format: 1
platform:
  nodes:
    count: 8
    sockets: 2
    cores_per_socket: 2
    bus: {name: pcie1-x8, rate: 2GB/s, overhead: 0, efficiency: 1, latency: 100ns}
    memory:
      cache: 4MiB
      copy_rate: 4GB/s
      arrival_copy_rate: 2GB/s
      snoop_rate: unlimited
      uncached_copy_rate: 1GB/s
      bandwidth: 100GB/s
      same_socket: {latency: 50ns, rate: 4GB/s}
      cross_socket: {latency: 200ns, rate: 1GB/s}
    kernel:
      cross_copy_call: 1us
      cross_copy_rate: 8GB/s
      page_fault: 2us
      page_release: 500ns
      time_slice: 1ms
      context_switch: 2us
      wake_up: 5us
  network:
    transport: infiniband
    link: sdr-4x
    cable_delay: 0s
    switch: {latency: 100ns}
    adapter:
      name: infinihost3
      latency: 1us
      request_time: 200ns
      message_gap: 100ns
      fetch_time: 300ns
      read_time: 400ns
      stream_rate: 1TB/s
      inline_rate: 1GB/s
      register_call: 10us
      register_page: 1us
  mpi:
    library: mvapich2-0.9.5
    eager_limit: 8KiB
    counted_header: 32
    header: 32
    fragment: 8KiB
    ring: {slots: 0}
    call_overhead: 10ns
    send_overhead: 100ns
    receive_overhead: 200ns
    channel_overhead: 50ns
    rendezvous_overhead: 30ns
    lock_overhead: 40ns
    collective_overhead: 0s
    poll_overhead: 0s
    cold: {library: 0s, kernel: 0s}
    shm:
      eager_limit: 8KiB
      fragment: 8KiB
      queue: 64KiB
      inline_limit: 64
      inline_penalty: 2
      send_overhead: 20ns
      receive_overhead: 40ns
      rendezvous_overhead: 30ns
nodes: 2
params: {size: 0, count: 1}
program: )";

}  // namespace

std::string round_scenario(const std::string& program) {
  return cluster + program + "\n";
}

Result run_round(const std::string& program, const Overrides& overrides) {
  return simulate_text(round_scenario(program), overrides);
}

double nanoseconds_of(const std::string& program, const Overrides& overrides) {
  return static_cast<double>(run_round(program, overrides).report.time.count()) / 1000;
}

std::string either(const std::string& first, const std::string& others) {
  return "[{if: rank == 0, then: [" + first + "], else: [" + others + "]}]";
}

}  // namespace weft
