#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenarios/benchmark.hpp"
#include "validation/pairs/delivery.hpp"

namespace weft {

/// Reads matrices, logs of pairs of nodes, descriptions of the fabric, and folders of those.
/// `untitled` is what a table without a title is.
Delivery read_delivery(const std::vector<std::string>& paths,
                       const std::optional<Benchmark>& untitled);

}  // namespace weft
