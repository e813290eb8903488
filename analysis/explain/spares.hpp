#pragma once

#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// A link or a bus that really exists, and could take the place of a platform's own.
struct Spare {
  std::string name;
  Rate rate;
};

/// Those of the platform's transport, the slowest first. Among equals, its own generation leads.
std::vector<Spare> spare_links(const Platform& platform);
/// The catalogue's, in the same order.
std::vector<Spare> spare_buses(const Platform& platform);

}  // namespace weft
