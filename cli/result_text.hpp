#pragma once

#include <string>
#include <vector>

#include "cli/table.hpp"
#include "scenarios/result.hpp"

namespace weft {

/// "NAME on PLATFORM, 2 nodes x 4 ranks", less what differs between the results.
std::string heading_of(const std::string& name, const std::vector<Result>& results);

/// "size=512, per_node=4"; empty without a sweep.
std::string point_text(const Result& result);

/// The columns that tell the points of a sweep apart.
std::vector<std::string> swept_names(const Result& result);
std::vector<Cell> swept_cells(const Result& result);

/// A figure to at least three significant digits, with no exponent.
Cell figure_cell(double value);
/// Empty if `metrics` has none of that name.
Cell metric_cell(const std::vector<Metric>& metrics, const std::string& name);
/// "3.12 us"
std::string metric_text(const Metric& metric);
/// "latency (us)"
std::string metric_heading(const Metric& metric);

/// A row for each result. For people, columns that would be all zeros are left out.
Table tabulate_sweep(const std::vector<Result>& results, Format format);
std::string sweep_table(const std::vector<Result>& results, Format format);

/// One result in full, but for its hang.
std::string describe_run(const Result& result);

}  // namespace weft
