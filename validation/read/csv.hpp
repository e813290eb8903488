#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenarios/benchmark.hpp"
#include "validation/read/measured_table.hpp"

namespace weft::reading {

/// The tables in `text`, if it is laid out in fields between commas, semicolons, tabs or bars.
/// `benchmark` is what the figures are if the file does not say.
std::optional<Reading> read_csv(std::string_view text, const std::string& file,
                                const std::optional<Benchmark>& benchmark);

/// Refuses a table that does not say what it is, and asks for the flag.
[[noreturn]] void refuse_untitled(const Location& where);

/// Halves the table's figures, with a notice, if `heading` says that they are round trips.
void halve_round_trips(std::string_view heading, MeasuredTable& table,
                       std::vector<std::string>& notices);

}  // namespace weft::reading
