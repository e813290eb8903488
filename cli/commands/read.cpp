#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/score_view.hpp"
#include "validation/read/read.hpp"

namespace weft {
namespace {

Json as_json(const Labels& labels) {
  Json object = Json::object();
  for (const auto& [name, value] : labels) object.add(name, value);
  return object;
}

Json as_json(const std::vector<MeasuredTable>& tables) {
  Json list = Json::array();
  for (const MeasuredTable& table : tables) {
    Json results = Json::array();
    for (const MeasuredPoint& point : table.points) {
      results.push(Json::object({{"size", point.size}, {"value", point.value}}));
    }
    list.push(Json::object({{"benchmark", table.benchmark},
                            {"ranks", table.ranks},
                            {"nodes", table.launch.nodes},
                            {"per_node", table.launch.per_node},
                            {"parameters", as_json(table.parameters)},
                            {"conditions", as_json(table.conditions)},
                            {"modelled", Benchmark::is_builtin(table.benchmark)},
                            {"line", table.where.line},
                            {"unit", table.unit},
                            {"results", results}}));
  }
  return Json::object({{"tables", list}});
}

std::string as_csv(const std::vector<MeasuredTable>& tables) {
  std::vector<std::string> headings{"table", "benchmark", "ranks", "unit", "size", "value"};
  const std::size_t usual = headings.size();
  for (const MeasuredTable& table : tables) {
    for (const auto& condition : table.conditions) {
      if (std::ranges::count(headings, condition.first) == 0) headings.push_back(condition.first);
    }
  }
  Table rows(headings);
  int number = 0;
  for (const MeasuredTable& table : tables) {
    ++number;
    for (const MeasuredPoint& point : table.points) {
      std::vector<Cell> row{number,     table.benchmark, table.ranks ? Cell(*table.ranks) : Cell(),
                            table.unit, point.size,      measured_cell(point.value)};
      for (std::size_t i = usual; i < headings.size(); ++i) {
        const auto value = table.conditions.find(headings[i]);
        row.push_back(value == table.conditions.end() ? Cell() : Cell(value->second));
      }
      rows.add(std::move(row));
    }
  }
  return rows.csv();
}

std::string as_text(const std::vector<MeasuredTable>& tables) {
  std::string text;
  for (const MeasuredTable& table : tables) {
    Table rows({"size", table.unit});
    for (const MeasuredPoint& point : table.points)
      rows.add({point.size, measured_cell(point.value)});
    text += fmt::format(
        "{}{}, at {}{}\n{}", text.empty() ? "" : "\n", table.label(), table.where.text(),
        Benchmark::is_builtin(table.benchmark) ? "" : " (not modelled)", rows.aligned());
  }
  return text;
}

ExitStatus read(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::vector<MeasuredTable> tables = tables_of(arguments.all("FILE"), arguments);
  if (format == Format::json) print(as_json(tables));
  if (format == Format::csv) print(as_csv(tables));
  if (format == Format::table) print(as_text(tables));
  return ExitStatus::done;
}

}  // namespace

Command read_command() {
  return {.name = "read",
          .summary = "Show the tables in the output of " + suite_names() + ", or in CSV",
          .details = "Times are shown in microseconds, and rates in MB/s of 10^6 bytes.",
          .examples = {"weft read slurm-4711.out", "weft read latency.csv --benchmark osu_latency"},
          .options = {{.name = "FILE",
                       .help = "A job's output, as it is",
                       .required = true,
                       .repeats = true},
                      flags::benchmark(),
                      flags::where(),
                      flags::format()},
          .run = read};
}

}  // namespace weft
