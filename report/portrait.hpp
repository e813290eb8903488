#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/excerpt.hpp"
#include "analysis/explain/breakdown.hpp"
#include "report/page.hpp"

namespace weft {

/// One run, and what it takes to draw it.
struct Portrait {
  std::string label;  // "size=512"; empty for a lone run
  Rerun rerun;
  Result result;
  /// Absent for a run that hung.
  std::optional<Breakdown> breakdown;
  std::optional<Excerpt> excerpt;
  /// What its critical path stands for in a chart, such as one message's time, if that is known.
  std::optional<Time> basis;
};

/// The indices of those results that a report has the room and the time to run again: evenly
/// spread, and with the first that hung.
std::vector<std::size_t> choose_portraits(const std::vector<Result>& results);

/// Works out the excerpt and the breakdown, if they are missing.
void complete(Portrait& portrait);

/// A section in which a slider, named `name`, moves through complete portraits. Each has its
/// sequence chart, the split of its time, its hang and its links.
void add_portraits(Page& page, const std::string& name, const std::vector<Portrait>& portraits,
                   std::size_t first = 0);

/// Every value in force, and where it comes from, in a fold.
void add_platform(Page& page, const Platform& platform);
/// A section with the parameters, the platform and the scenario of one run.
void add_inputs(Page& page, const Portrait& portrait);

}  // namespace weft
