#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenarios/benchmark.hpp"
#include "validation/pairs/delivery.hpp"

namespace weft {

/// Whether `text` has figures for many pairs: a row for each, or a square of them.
bool is_pair_matrix(std::string_view text);

/// Adds the matrix in `text`. If `is_all` is false, that is only the start of the file at `path`,
/// which is then streamed. `untitled` is what the figures are if no heading gives their unit.
void read_pair_matrix(std::string_view text, bool is_all, const std::string& path,
                      const std::optional<Benchmark>& untitled, Delivery& delivery);

}  // namespace weft
