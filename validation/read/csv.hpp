#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenarios/benchmark.hpp"
#include "validation/read/sheet.hpp"

namespace weft::reading {

/// Adds a table for each series in `sheet`. `benchmark` is what the figures are if it does not say.
void read_sheet(const Sheet& sheet, const std::optional<Benchmark>& benchmark, Reading& reading);

/// Halves the table's figures, with a notice, if `heading` says that they are round trips.
void halve_round_trips(std::string_view heading, MeasuredTable& table,
                       std::vector<std::string>& notices);

}  // namespace weft::reading
