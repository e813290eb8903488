#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "report/table.hpp"

namespace weft {

// What an explanation's text and its page share. A table is absent if it has nothing to show.

struct TitledTable {
  std::string title;
  Table table;
};

/// With spaces for underscores.
std::string spaced(std::string_view name);
Cell share_cell(double share);
Cell shown_figure(const Figure& figure);

/// The label of the measurement that `run` is a point of; "" for a scenario's.
std::string measurement_of(const Explanation& explanation, const ExplainedRun& run);

/// Runs of different benchmarks, as measurements have, go in tables of their own.
std::vector<TitledTable> runs_tables(const Explanation& explanation);
std::optional<Table> changes_table(const ExplainedRun& first, const ExplainedRun& second);
std::optional<Table> gains_table(const std::vector<ExplainedRun>& runs);
std::optional<Table> remedies_table(const std::vector<Experiment>& remedies);
/// The congested links and their victims: all of a lone run's, or the worst of each run.
std::optional<Table> back_pressure_table(const std::vector<ExplainedRun>& runs);

/// A line with the flags that make the settings.
std::string repeat_text(const std::vector<std::string>& settings);

}  // namespace weft
