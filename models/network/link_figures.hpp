#pragma once

#include <vector>

#include "models/network/fabric.hpp"
#include "models/network/topology.hpp"

namespace weft {

// What every engine's fabric works out about links in the same way.

Rate link_rate(const FabricParams& params, int link);

/// Whether trains would give a wrong answer, or are not wanted.
[[nodiscard]] bool moves_single_packets(const FabricParams& params);

/// Cables and switches along a route of `links` links, with no time for any bytes.
Time route_latency(const FabricParams& params, int links);

/// The size of the last packet of `train`, which may be short.
inline Bytes last_packet(const Train& train) {
  if (train.size <= train.packet) return train.size;
  return train.size - train.packet * (ceil_div(train.size, train.packet) - 1);
}

struct Carried {
  int link = 0;
  Bytes bytes;
};

/// The `most` of `links` that were busy for longest, busiest first.
std::vector<LinkLoad> busiest_of(const FabricParams& params, std::vector<Carried> links,
                                 std::size_t most);

/// For Fabric::blockage.
std::string lost_on(const Wiring& wiring, int dead_link);

}  // namespace weft
