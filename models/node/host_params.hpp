#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

/// Which ranks are far from their card.
enum class FarRanks : std::uint8_t { by_socket, all };

struct BusParams {
  Rate rate;
  Bytes payload;
  Bytes overhead;
  bool shared = false;
  double efficiency = 1;
  double reverse_load = 0;
  Time latency;
  FarRanks far = FarRanks::by_socket;
  Time far_latency;
  Rate far_rate;
};

/// What it costs one core to read or overwrite lines that another core holds.
struct CoreToCore {
  Time latency;
  Rate rate;
};

struct MemoryParams {
  Bytes capacity;
  Bytes core_cache;
  Bytes cache;
  Rate copy_rate;
  Rate shared_copy_rate;
  Rate uncached_copy_rate;
  Rate arrival_copy_rate;
  Rate snoop_rate;
  Rate bandwidth;
  Rate die_read;
  Rate die_write;
  Rate socket_link;
  Rate reduce_rate;
  Time block_overhead;
  CoreToCore same_cache;
  CoreToCore same_socket;
  CoreToCore cross_socket;
};

struct KernelParams {
  Bytes page;
  Time page_fault;
  Time page_release;
  Time cross_copy_call;
  Rate cross_copy_rate;
  Time contended_pin;
  Time time_slice;
  Time context_switch;
  Time wake_up;
  Time noise_start;
  Time noise_interval;
  Time noise_duration;
};

struct ProcessorParams {
  int cores = 0;
  int cores_per_cache = 0;
  int cores_per_die = 0;
  int memory_domains = 1;
  double clock = 1;
  double flops_per_cycle = 1;
};

struct HostParams {
  int count = 0;
  int sockets = 0;
  int cores_per_socket = 0;
  ProcessorParams processor;
  BusParams bus;
  MemoryParams memory;
  KernelParams kernel;

  [[nodiscard]] int cores_per_cache() const {
    const int given = processor.cores_per_cache;
    return given == 0 || given > cores_per_socket ? cores_per_socket : given;
  }
  /// One core's traffic with memory, of which a copy has a read and a write.
  [[nodiscard]] Rate core_bandwidth() const { return memory.uncached_copy_rate.scaled(2); }
  /// In a socket. The last may have fewer cores.
  [[nodiscard]] int cache_domains() const { return (cores_per_socket - 1) / cores_per_cache() + 1; }
};

}  // namespace weft
