#pragma once

#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "report/document.hpp"

namespace weft {

// An explanation's runs. A table has no rows if there is nothing to show.

/// Null in JSON for a run that hung.
Cell judged_cell(const Figure& figure);

/// The runs from `first` up to `end`: a scenario's, or those of one measurement.
struct RunGroup {
  std::string title;  // the measurement's label
  std::size_t first = 0;
  std::size_t end = 0;
};

std::vector<RunGroup> run_groups(const Explanation& explanation);
std::vector<Result> results_of(const ProfiledRuns& runs);

Json explained_run_json(const ProfiledRun& run);
/// A row for each run, with a column for each part of the critical path.
Table runs_csv(const ProfiledRuns& runs);
/// A table for each group.
Document runs_tables(const Explanation& explanation);
/// A lone run's critical path and protocols.
Document lone_run_sections(const ProfiledRun& run);
/// How the critical path differs between a scenario's runs, if there are just two and both end.
Table path_changes_table(const Explanation& explanation);
Table gains_table(const ProfiledRuns& runs);
/// The congested links and their victims: all of a lone run's, or the worst of each run.
Table back_pressure_table(const ProfiledRuns& runs);

}  // namespace weft
