#include "cli/result_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/hang_report.hpp"

namespace weft {
namespace {

std::string figure_text(double value) {
  const double magnitude = value == 0 ? 0 : std::floor(std::log10(std::abs(value)));
  return fmt::format("{:.{}f}", value,
                     magnitude >= 5 ? 0 : static_cast<int>(std::max(2.0, 2 - magnitude)));
}

/// Totals are rarely round, and their last digits say nothing.
std::string rounded(Bytes size) {
  const auto count = static_cast<double>(size.count());
  if (count < 1e4) return fmt::format("{} B", size.count());
  const int step = std::min(4, static_cast<int>(std::log10(count * 1.0001) / 3));
  return fmt::format("{:.4g} {}B", count / std::pow(1e3, step), " kMGT"[step]);
}

Cell total_cell(Bytes size, Format format) {
  return format == Format::csv ? Cell(size)
                               : Cell(static_cast<double>(size.count()), rounded(size));
}

std::string count_of(int count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shape_text(const Result& result) {
  const JobShape& shape = result.shape;
  return fmt::format("{} on {}{}", count_of(shape.ranks, "rank"), count_of(shape.nodes, "node"),
                     result.threads > 1 ? fmt::format(", {} threads each", result.threads) : "");
}

struct Column {
  std::string heading;
  std::function<Cell(const Result&)> cell;
};

/// A column for each metric that any of the results has in `list`.
void add_metric_columns(const std::vector<Result>& results, std::vector<Metric> Result::*list,
                        const std::string& prefix, std::vector<Column>& columns) {
  for (const Result& result : results) {
    for (const Metric& metric : result.*list) {
      const std::string heading = prefix + metric_heading(metric);
      if (std::ranges::find(columns, heading, &Column::heading) != columns.end()) continue;
      columns.push_back({heading, [list, name = metric.name](const Result& row) {
                           return metric_cell(row.*list, name);
                         }});
    }
  }
}

std::vector<Column> columns_for(const std::vector<Result>& results, Format format) {
  std::vector<Column> columns = {{"status", [](const Result& r) { return r.status(); }},
                                 {"time", [](const Result& r) { return r.report.time; }}};
  add_metric_columns(results, &Result::metrics, "", columns);
  add_metric_columns(results, &Result::measured, "measured ", columns);
  const auto add_count = [&](const char* heading, std::int64_t JobReport::*count) {
    const auto is_zero = [&](const Result& r) { return r.report.*count == 0; };
    if (format != Format::csv && std::ranges::all_of(results, is_zero)) return;
    columns.push_back({heading, [count](const Result& r) { return r.report.*count; }});
  };
  add_count("messages", &JobReport::messages);
  columns.push_back(
      {"bytes", [format](const Result& r) { return total_cell(r.report.bytes, format); }});
  add_count("peak_unexpected", &JobReport::peak_unexpected);
  columns.push_back({"buffer_memory",
                     [format](const Result& r) { return total_cell(r.buffer_memory(), format); }});
  add_count("rnr_stalls", &JobReport::rnr_stalls);
  add_count("retransmissions", &JobReport::retransmissions);
  if (format != Format::csv) return columns;
  columns.insert(
      columns.end(),
      {{"exit_time", [](const Result& r) { return r.report.exit_time; }},
       {"sends_posted", [](const Result& r) { return r.report.sends.posted; }},
       {"sends_completed", [](const Result& r) { return r.report.sends.completed; }},
       {"receives_posted", [](const Result& r) { return r.report.receives.posted; }},
       {"receives_completed", [](const Result& r) { return r.report.receives.completed; }}});
  return columns;
}

std::string parameters_text(const Result& result, bool only_swept) {
  std::string text;
  for (const ParameterValue& parameter : result.params) {
    if (only_swept && !parameter.swept) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", parameter.name, parameter.text);
  }
  return text;
}

}  // namespace

std::string heading_of(const std::string& name, const std::vector<Result>& results) {
  const auto shared = [&](const auto& text_of) {
    const std::string first = text_of(results.front());
    const auto agrees = [&](const Result& result) { return text_of(result) == first; };
    return std::ranges::all_of(results, agrees) ? first : "";
  };
  return name + shared([](const Result& result) { return " on " + result.platform; }) +
         shared([](const Result& result) { return ": " + shape_text(result); }) + "\n";
}

std::string point_text(const Result& result) {
  return parameters_text(result, true);
}

std::vector<std::string> swept_names(const Result& result) {
  std::vector<std::string> names;
  for (const ParameterValue& parameter : result.params) {
    if (parameter.swept) names.push_back(parameter.name);
  }
  return names;
}

std::vector<Cell> swept_cells(const Result& result) {
  std::vector<Cell> cells;
  for (const ParameterValue& parameter : result.params) {
    if (!parameter.swept) continue;
    if (const auto* integer = std::get_if<std::int64_t>(&parameter.value)) {
      cells.emplace_back(static_cast<double>(*integer), parameter.text);
    } else if (const auto* real = std::get_if<double>(&parameter.value)) {
      cells.emplace_back(*real, parameter.text);
    } else {
      cells.emplace_back(parameter.text);
    }
  }
  return cells;
}

Cell figure_cell(double value) {
  return {value, figure_text(value)};
}

Cell metric_cell(const std::vector<Metric>& metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? Cell() : figure_cell(found->value);
}

std::string metric_text(const Metric& metric) {
  return figure_text(metric.value) + (metric.unit.empty()    ? ""
                                      : metric.unit == "1/s" ? " /s"
                                                             : " " + metric.unit);
}

std::string metric_heading(const Metric& metric) {
  return metric.unit.empty() ? metric.name : fmt::format("{} ({})", metric.name, metric.unit);
}

Table tabulate_sweep(const std::vector<Result>& results, Format format) {
  const std::vector<Column> columns = columns_for(results, format);
  std::vector<std::string> headings = swept_names(results.front());
  for (const Column& column : columns) headings.push_back(column.heading);
  Table table(headings);
  for (const Result& result : results) {
    std::vector<Cell> row = swept_cells(result);
    for (const Column& column : columns) row.push_back(column.cell(result));
    table.add(std::move(row));
  }
  return table;
}

std::string sweep_table(const std::vector<Result>& results, Format format) {
  return tabulate_sweep(results, format).text(format);
}

std::string describe_run(const Result& result) {
  constexpr std::size_t most_links = 3;
  const JobReport& report = result.report;
  std::string text;
  const auto line = [&](const std::string& label, const std::string& value) {
    text += fmt::format("{:<16} {}\n", label, value);
  };
  if (!result.params.empty()) line("parameters", parameters_text(result, false));
  line("status", result.status());
  line("time", to_text(report.time));
  for (const Metric& metric : result.metrics) line(metric.name, metric_text(metric));
  for (const Metric& metric : result.measured) {
    line("measured " + metric.name,
         metric_text(metric) + (metric.source.empty() ? "" : " (" + metric.source + ")"));
  }
  line("messages", fmt::format("{}, with {}", report.messages, rounded(report.bytes)));
  if (!report.hung && (report.sends.completed < report.sends.posted ||
                       report.receives.completed < report.receives.posted)) {
    line("left open",
         fmt::format("{} sends, {} receives", report.sends.posted - report.sends.completed,
                     report.receives.posted - report.receives.completed));
  }
  line("peak unexpected", std::to_string(report.peak_unexpected));
  line("buffer memory", rounded(result.buffer_memory()) + " on the fullest node");
  if (report.rnr_stalls > 0) line("RNR stalls", std::to_string(report.rnr_stalls));
  if (report.retransmissions > 0) line("retransmissions", std::to_string(report.retransmissions));
  if (report.exit_time > Time()) line("exit time", to_text(report.exit_time) + " to unpin buffers");
  line("CPU use", describe_cpu_use(report.nodes, &NodeUse::cpu));
  for (std::size_t i = 0; i < std::min(most_links, report.busiest_links.size()); ++i) {
    const LinkLoad& link = report.busiest_links[i];
    line(i == 0 ? "busiest links" : "", fmt::format("{} -> {}: {}, busy for {}", link.from, link.to,
                                                    rounded(link.bytes), to_text(link.busy)));
  }
  return text;
}

}  // namespace weft
