#pragma once

#include <vector>

#include "models/network/link_load.hpp"
#include "models/network/wiring.hpp"
#include "report/drawing.hpp"

namespace weft {

/// The part of a fabric that carried traffic, in rows by distance from the nodes, with each cable
/// coloured by the share of `duration` for which its busier direction was busy. Neighbours in a
/// long row are drawn as one, so its size does not grow with the fabric. `links` are the busiest
/// first.
Drawing link_map(const Wiring& wiring, const std::vector<LinkLoad>& links, Time duration);

}  // namespace weft
