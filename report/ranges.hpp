#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/table.hpp"
#include "scenarios/ranges/range.hpp"

namespace weft {

struct Circumstances;

/// "1.52 to 1.98", with as many figures as tell the ends apart.
std::string range_text(const Range& range);
/// The same for seconds: "850 to 990 us", "0.85 to 1.20 ms".
std::string time_range_text(const Range& range);

/// `[low, high]` in JSON, and either of those texts for people. Blank and null if there is none.
Cell range_cell(const std::optional<Range>& range);
Cell time_range_cell(const std::optional<Range>& range);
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
