#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/table.hpp"
#include "scenarios/ranges/range.hpp"

namespace weft {

struct Circumstances;

/// `[low, high]` in JSON, or null. People see "1.52 to 1.98", or for seconds "0.85 to 1.20 ms",
/// unless it has no width.
Cell range_cell(const std::optional<Range>& range);
Cell time_range_cell(const std::optional<Range>& range);
/// With the range in brackets after it, if people see one.
std::string with_range(const std::string& text, const Cell& range);
/// For the end of a CSV row: the columns NAME_low and NAME_high, each followed by `suffix`.
std::vector<Table::Entry> range_entries(const std::string& name, const std::optional<Range>& range,
                                        const std::string& suffix = "");

/// What any of the `runs` has that no measured cluster had. Those that are null are passed over.
std::vector<std::string> extrapolated_to(const std::vector<const Circumstances*>& runs);
/// What a range means, and why those of the `runs` are as wide as they are; "" if all are null.
std::string ranges_note(const std::vector<const Circumstances*>& runs);

/// The weight of each source of error that the run has.
Json error_sources_json(const Circumstances& run);

}  // namespace weft
