#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

/// How far apart two devices are, in NCCL's words and order.
enum class PciDistance : std::uint8_t { loc, pix, pxb, phb, sys };

struct GpuParams {
  int count = 0;
  int most = 0;
  int least_release = 0;
  double flops = 0;

  int links = 0;
  Rate link_rate;
  double link_efficiency = 1;
  Time hop;
  int switched_from = 0;
  double nvls_efficiency = 0;
  Time nvls_latency;

  Rate pcie_rate;
  int per_pcie_switch = 1;
  PciDistance adapter_distance = PciDistance::pxb;

  [[nodiscard]] bool has_nvswitch() const { return switched_from > 0 && count >= switched_from; }
};

}  // namespace weft
