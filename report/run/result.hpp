#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/document.hpp"
#include "scenarios/result.hpp"

namespace weft {

class Scenario;

// What the views of runs share.

/// "NAME on PLATFORM: 8 ranks on 2 nodes", less what differs between the results.
std::string heading_of(const std::string& name, const std::vector<Result>& results);
/// For a page: a built-in's name, or a file's without its folder.
std::string title_of(const std::string& name);
/// For a page: the scenario's description, and where it ran.
std::string subtitle_of(const Scenario& scenario, const std::vector<Result>& results);

/// "size=512, per_node=4"; empty without a sweep. If `readable`, a size has its unit.
std::string point_text(const Result& result, bool readable = false);
/// The start of a row: what tells the points of a sweep apart.
std::vector<Table::Entry> swept_entries(const Result& result, bool readable = false);
Json params_json(const Result& result);

/// "3.12 us"
std::string metric_text(const Metric& metric);
/// "latency (us)"
std::string metric_heading(const Metric& metric);
/// Blank if `metrics` has none of that name.
Cell metric_cell(const std::vector<Metric>& metrics, const std::string& name);
std::optional<Range> metric_range(const std::vector<Metric>& metrics, const std::string& name);
/// Ends a row of CSV with the result's range for each of `metrics` that has one.
void add_metric_ends(const Result& result, const std::vector<Metric>& metrics,
                     std::vector<Table::Entry>& row);
/// What the results' ranges mean; "" if none has one.
std::string ranges_note(const std::vector<Result>& results);

/// One result in full, but for the account of its hang. As JSON, an entry of `results`.
Document result_fields(const Result& result);
/// A row for each result. For people, counts that are all zeros are left out.
Table sweep_table(const std::vector<Result>& results, bool readable = false);
/// The first few that the runs gave, for a page.
void add_notices(Document& page, const std::vector<Result>& results);

}  // namespace weft
