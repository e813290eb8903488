#include "report/files/measured.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "scenarios/benchmark.hpp"

namespace weft {
namespace {

Json labels_json(const Labels& labels) {
  Json object = Json::object();
  for (const auto& [name, value] : labels) object.add(name, value);
  return object;
}

Table every_measured_point(const std::vector<MeasuredTable>& tables) {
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
      std::vector<Cell> row{number,     table.benchmark, table.ranks,
                            table.unit, point.size,      point.value};
      for (std::size_t i = usual; i < headings.size(); ++i) {
        const auto value = table.conditions.find(headings[i]);
        row.push_back(value == table.conditions.end() ? Cell() : Cell(value->second));
      }
      rows.add(std::move(row));
    }
  }
  return rows;
}

}  // namespace

Document measured_document(const std::vector<MeasuredTable>& tables) {
  Document document;
  Table described;
  for (const MeasuredTable& table : tables) {
    const bool modelled = Benchmark::is_builtin(table.benchmark);
    Table points({"size", {"value", table.unit}});
    for (const MeasuredPoint& point : table.points) points.add({point.size, point.value});
    described.record({{"benchmark", table.benchmark},
                      {"ranks", table.ranks},
                      {"nodes", table.launch.nodes},
                      {"per_node", table.launch.per_node},
                      {"parameters", labels_json(table.parameters)},
                      {"conditions", labels_json(table.conditions)},
                      {"facts", labels_json(table.facts)},
                      {"caveat", table.caveat.empty() ? Json() : Json(table.caveat)},
                      {"cold_start", table.cold_start},
                      {"modelled", modelled},
                      {"line", table.where.line},
                      {"unit", table.unit},
                      {"results", points.json()}});
    document.heading(fmt::format("{}, at {}{}", table.label(), table.where.text(),
                                 modelled ? "" : " (not modelled)"));
    Labels known = table.facts;
    known.insert(table.parameters.begin(), table.parameters.end());
    if (table.launch.nodes) known["nodes"] = std::to_string(*table.launch.nodes);
    const std::string remarks =
        (known.empty() ? "" : "The log gives " + labels_text(known) + ". ") +
        (table.caveat.empty() ? "" : "It " + table.caveat + ".");
    if (!remarks.empty()) document.note(std::string(trim(remarks)));
    document.table(std::move(points));
  }
  document.table("tables", std::move(described), In::json);
  document.later(In::csv,
                 [&tables](Document& csv) { csv.table(every_measured_point(tables), In::csv); });
  return document;
}

}  // namespace weft
