#pragma once

#include <optional>
#include <vector>

#include "analysis/hang_check.hpp"
#include "cli/pictures/picture_flags.hpp"

namespace weft {

/// For `run` and `bench`: `results` are those of `points`, under `options`.
void draw_runs(const Pictures& pictures, const Scenario& scenario, const std::vector<Point>& points,
               const std::vector<Result>& results, const JobOptions& options);

/// For `check`, which is that of `rerun`. `others` has a row for each point of a sweep.
void draw_check(const Pictures& pictures, const HangCheck& check, const Rerun& rerun,
                const std::optional<Variation>& variation, const Page::Rows& others);

/// Side by side.
void add_charts(Page& page, const std::vector<Chart>& charts);

/// A built-in's name, or a file's without its folder.
std::string title_of(const std::string& name);
/// Its description, and where it ran.
std::string subtitle_of(const Scenario& scenario, const std::vector<Result>& results);

}  // namespace weft
