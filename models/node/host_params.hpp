#pragma once

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

struct BusParams {
  Rate rate;
  Bytes payload;
  Bytes overhead;
  bool shared = false;
  double efficiency = 1;
  double reverse_load = 0;
  Time latency;
  Time far_latency;
};

/// What it costs one core to read or overwrite lines that another core holds.
struct CoreToCore {
  Time latency;
  Rate rate;
};

struct MemoryParams {
  Bytes capacity;
  Bytes cache;
  Rate copy_rate;
  Rate uncached_copy_rate;
  Rate arrival_copy_rate;
  Rate snoop_rate;
  Rate bandwidth;
  Rate socket_link;
  Rate reduce_rate;
  Time block_overhead;
  CoreToCore same_socket;
  CoreToCore cross_socket;
};

struct KernelParams {
  Bytes page;
  Time page_fault;
  Time page_release;
  Time cross_copy_call;
  Rate cross_copy_rate;
  Time time_slice;
  Time context_switch;
  Time wake_up;
  Time noise_start;
  Time noise_interval;
  Time noise_duration;
};

struct HostParams {
  int count = 0;
  int sockets = 0;
  int cores_per_socket = 0;
  int cache_domains = 1;  // in a socket; no key sets it
  BusParams bus;
  MemoryParams memory;
  KernelParams kernel;
};

}  // namespace weft
