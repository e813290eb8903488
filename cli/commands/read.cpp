#include <fmt/core.h>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/score_view.hpp"

namespace weft {
namespace {

Json as_json(const std::vector<MeasuredTable>& tables) {
  Json list = Json::array();
  for (const MeasuredTable& table : tables) {
    Json results = Json::array();
    for (const MeasuredPoint& point : table.points) {
      results.push(Json::object({{"size", point.size}, {"value", point.value}}));
    }
    list.push(Json::object({{"benchmark", table.benchmark},
                            {"ranks", table.ranks},
                            {"nodes", table.job ? Json(table.job->nodes) : Json()},
                            {"modelled", Benchmark::is_builtin(table.benchmark)},
                            {"line", table.where.line},
                            {"unit", table.unit},
                            {"results", results}}));
  }
  return Json::object({{"tables", list}});
}

std::string as_csv(const std::vector<MeasuredTable>& tables) {
  Table rows({"table", "benchmark", "ranks", "unit", "size", "value"});
  int number = 0;
  for (const MeasuredTable& table : tables) {
    ++number;
    for (const MeasuredPoint& point : table.points) {
      rows.add({number, table.benchmark, table.ranks ? Cell(*table.ranks) : Cell(), table.unit,
                point.size, measured_cell(point.value)});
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
  std::vector<MeasuredTable> tables;
  for (const std::string& path : arguments.all("FILE")) {
    for (MeasuredTable& table : tables_of(path, arguments)) tables.push_back(std::move(table));
  }
  if (format == Format::json) print(as_json(tables));
  if (format == Format::csv) print(as_csv(tables));
  if (format == Format::table) print(as_text(tables));
  return ExitStatus::done;
}

}  // namespace

Command read_command() {
  return {.name = "read",
          .summary = "Show the tables in the output of OSU, IMB or NetPIPE, or in CSV",
          .details = "Times are shown in microseconds, and rates in MB/s of 10^6 bytes.",
          .examples = {"weft read slurm-4711.out", "weft read latency.csv --benchmark osu_latency"},
          .options = {{.name = "FILE",
                       .help = "A job's output, as it is",
                       .required = true,
                       .repeats = true},
                      flags::benchmark(),
                      flags::format()},
          .run = read};
}

}  // namespace weft
