#pragma once

#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// A link or a bus that really exists, and could take the place of a platform's own.
struct ReplacementPart {
  std::string name;
  Rate rate;
};

/// Those of the platform's transport, the slowest first. Among equals, its own generation leads.
std::vector<ReplacementPart> replacement_links(const Platform& platform);
/// The catalogue's, in the same order.
std::vector<ReplacementPart> replacement_buses(const Platform& platform);

}  // namespace weft
