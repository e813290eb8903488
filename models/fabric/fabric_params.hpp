#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class Transport : std::uint8_t { infiniband, roce, tcp };
enum class Granularity : std::uint8_t { train, packet };

struct FabricParams {
  Transport transport = Transport::infiniband;
  Rate link_rate;  // after encoding
  int adapters = 1;
  int ports = 1;
  Granularity granularity = Granularity::train;

  /// Ports of a node; port p is on card p / ports.
  [[nodiscard]] int rails() const { return adapters * ports; }
};

}  // namespace weft
