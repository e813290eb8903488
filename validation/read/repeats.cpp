#include "validation/read/repeats.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "input/text.hpp"
#include "validation/read/series.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

bool are_far_apart(const MeasuredTable& one, const MeasuredTable& other) {
  constexpr double most_between_repeats = 0.25;
  std::map<Bytes, double> values;
  for (const MeasuredPoint& point : one.points) values[point.size] = point.value;
  std::vector<double> errors;
  for (const auto& [size, value, spread] : other.points) {
    if (value > 0 && values[size] > 0) errors.push_back(relative_error(value, values[size]));
  }
  // A setting often moves only some of the sizes.
  const auto far =
      std::ranges::count_if(errors, [](double error) { return error > most_between_repeats; });
  return 4 * far > std::ssize(errors);
}

/// All that the log says of how a run was made. "Run 2:" says nothing.
auto setup_of(const MeasuredTable& table, const Log& log) {
  const auto next = log.introductions.upper_bound(table.where.line);
  const std::string_view line = next == log.introductions.begin() ? "" : std::prev(next)->second;
  Labels facts = table.facts;
  facts.erase("retransmits");
  return std::tuple(names_count(line) ? "" : line, table.caveat, std::move(facts));
}

}  // namespace

void drop_usual_parameters(std::vector<MeasuredTable>& tables) {
  for (const Suite* suite : suites()) {
    for (const std::string_view setting : split_words(suite->usual_parameters)) {
      const std::string key(setting.substr(0, setting.find('=')));
      const std::string usual(setting.substr(key.size() + 1));
      std::set<std::string> varied;
      for (const MeasuredTable& table : tables) {
        const auto stated = table.parameters.find(key);
        if (stated != table.parameters.end() && stated->second != usual)
          varied.insert(table.benchmark);
      }
      for (MeasuredTable& table : tables) {
        if (varied.contains(table.benchmark)) {
          table.parameters.try_emplace(key, usual);
        } else {
          table.parameters.erase(key);
        }
      }
    }
  }
}

void number_experiments(std::vector<MeasuredTable>& tables, const Log& log) {
  std::map<std::tuple<std::string, Labels, std::optional<int>>, std::vector<MeasuredTable*>> alike;
  for (MeasuredTable& table : tables)
    alike[{table.label(), table.parameters, table.launch.nodes}].push_back(&table);
  for (const auto& entry : alike) {
    const std::vector<MeasuredTable*>& runs = entry.second;
    const auto differs = [&](const MeasuredTable* one, const MeasuredTable* next) {
      return setup_of(*one, log) != setup_of(*next, log) && are_far_apart(*one, *next);
    };
    if (std::ranges::adjacent_find(runs, differs) == runs.end()) continue;
    for (std::size_t i = 0; i < runs.size(); ++i)
      runs[i]->conditions["run"] = std::to_string(i + 1);
  }
}

}  // namespace weft::reading
