#include "validation/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "platforms/assignment.hpp"
#include "scenarios/cores.hpp"
#include "validation/read/read.hpp"
#include "validation/runs.hpp"

namespace weft {
namespace {

constexpr std::int64_t most_ranks = MeasuredTable::most_ranks;

using ClassTolerances = std::array<std::optional<double>, error_class_names.size()>;

int read_count(const Yaml& value) {
  const std::int64_t count = parse_integer(value.text(), value.where());
  if (count < 1) value.refuse("expected a count of at least 1");
  if (count > most_ranks)
    value.refuse(fmt::format("{} is past the limit of {}", count, most_ranks));
  return static_cast<int>(count);
}

JobShape shape_in(const Yaml& entry, std::vector<std::string>& notices) {
  JobShape shape{.nodes = read_count(entry.require("nodes")),
                 .per_node = read_count(entry.require("per_node"))};
  const std::int64_t slots = std::int64_t{shape.nodes} * shape.per_node;
  if (slots > most_ranks) {
    entry.refuse(fmt::format("{} ranks is past the limit of {}", slots, most_ranks));
  }
  const Yaml ranks = entry.find("ranks");
  shape.ranks = ranks ? read_count(ranks) : static_cast<int>(slots);
  if (shape.ranks > slots) ranks.refuse("there are more ranks than nodes x per_node");
  if (const Yaml map_by = entry.find("map_by")) {
    shape.map_by = static_cast<MapBy>(map_by.choice({"core", "socket", "node"}));
  }
  if (const Yaml cores = entry.find("cores")) {
    shape.cores = parse_cores(cores);
    if (std::ssize(shape.cores) != shape.ranks && std::ssize(shape.cores) != shape.per_node) {
      cores.refuse(
          fmt::format("list a core for each of the {} ranks, or for each on a node", shape.ranks));
    }
    if (std::exchange(shape.map_by, MapBy::core) != MapBy::core)
      notices.push_back(cores.where().text() +
                        ": 'cores' places every rank, so 'map_by' is not used");
  }
  return shape;
}

std::vector<Yaml> one_or_many(const Yaml& value) {
  return value.is_list() ? value.items() : std::vector{value};
}

/// In `unit`, which is "us" or "MB/s", whatever unit the figure is written with.
double read_figure(const Yaml& figure, const std::string& unit) {
  const std::string_view text = figure.text();
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::optional<Unit> given = find_unit(trim(text.substr(end)));
  const std::optional<Unit> wanted = find_unit(unit);
  if (end == 0 || end == text.size() || !given || !wanted)
    return parse_number(text, figure.where());
  if (given->dimension != wanted->dimension) {
    figure.refuse(
        fmt::format("this benchmark is measured in {}, which {} is not", unit, in_quotes(text)));
  }
  return parse_number(text.substr(0, end), figure.where()) * given->factor / wanted->factor;
}

void take_points(const Yaml& points, Measurement& measurement) {
  std::set<Bytes> sizes;
  for (const auto& [key, figures, where] : points.entries()) {
    const Bytes size = parse_size(key, where);
    if (!sizes.insert(size).second) {
      throw InputError(where, fmt::format("{} is given twice; write repeats as a list, such as "
                                          "{}: [1.2, 1.3]",
                                          to_text(size), key));
    }
    const std::vector<Yaml> repeats = one_or_many(figures);
    measurement.runs = std::max(measurement.runs, static_cast<int>(repeats.size()));
    for (const Yaml& figure : repeats) {
      const double value = read_figure(figure, measurement.benchmark.unit());
      if (value > 0) {
        measurement.points.push_back({size, value});
      } else if (size > 0_B) {
        figure.refuse(
            fmt::format("expected a figure above 0, in {}", measurement.benchmark.unit()));
      }
    }
  }
  measurement.points = usable_points(std::move(measurement.points));
}

/// Those of the measurement's benchmark and number of ranks.
std::vector<MeasuredTable> tables_in(const Yaml& files, const Measurement& measurement,
                                     std::vector<std::string>& notices) {
  const std::string& name = measurement.benchmark.name();
  std::vector<MeasuredTable> repeats;
  for (const Yaml& file : one_or_many(files)) {
    Reading reading =
        read_file(resolve_path(file.text(), file.where()), file.where(), measurement.benchmark);
    notices.insert(notices.end(), reading.notices.begin(), reading.notices.end());
    const std::size_t before = repeats.size();
    std::set<std::string> others;
    for (MeasuredTable& table : reading.tables) {
      const int ranks = table.ranks.value_or(measurement.shape.ranks);
      if (table.benchmark == name && ranks == measurement.shape.ranks) {
        repeats.push_back(std::move(table));
      } else if (others.size() < 8) {
        others.insert(table.label());
      }
    }
    if (repeats.size() > before) continue;
    const std::string found = join({others.begin(), others.end()}, ", ");
    file.refuse(fmt::format("{} has no table of {} on {} ranks; it has {}", file.text(), name,
                            measurement.shape.ranks, found));
  }
  return repeats;
}

Labels labels_in(const Yaml& map) {
  Labels labels;
  for (const Yaml::Entry& entry : map.entries()) labels[entry.key] = entry.value.text();
  return labels;
}

/// Several, if the entry's files hold runs with different parameters.
std::vector<Measurement> measurements_in(const Yaml& entry, std::vector<std::string>& notices) {
  entry.allow_only({"benchmark", "nodes", "per_node", "ranks", "map_by", "cores", "use", "set",
                    "tolerance", "points", "file", "where"});
  const Yaml benchmark = entry.require("benchmark");
  Measurement measurement{.benchmark = Benchmark::load(benchmark.text(), benchmark.where()),
                          .shape = shape_in(entry, notices),
                          .where = entry.where()};
  if (const Yaml use = entry.find("use")) {
    measurement.use = static_cast<Use>(use.choice({"fit", "predict"}));
  }
  if (const Yaml settings = entry.find("set")) {
    for (const auto& setting : settings.entries()) {
      if (setting.key == "size") {
        notices.push_back(setting.where.text() +
                          ": each point has its own size, so this is not used");
        continue;
      }
      const bool own = measurement.benchmark.has_parameter(setting.key);
      (own ? measurement.parameters : measurement.settings).push_back({setting.key, setting.value});
    }
  }
  if (const Yaml tolerance = entry.find("tolerance")) {
    measurement.tolerance = parse_tolerance(tolerance);
  }

  const Yaml points = entry.find("points");
  const Yaml files = entry.find("file");
  if (static_cast<bool>(points) == static_cast<bool>(files)) {
    entry.refuse(
        "a measurement needs either 'points', such as {8: 1.2, 4KiB: 3.1}, or a 'file' "
        "of benchmark output, and not both");
  }
  const Yaml where = entry.find("where");
  if (where && points) where.refuse("'where' chooses among the rows of a 'file'; remove it");
  std::vector<Measurement> found;
  if (points) {
    take_points(points, measurement);
    spread_streams(measurement);
    if (!measurement.points.empty()) found.push_back(measurement);
  } else {
    std::vector<MeasuredTable> tables = tables_in(files, measurement, notices);
    if (where) keep_where(labels_in(where), where.where(), tables);
    found = measurements_like(measurement, std::move(tables), notices);
  }
  if (found.empty()) entry.refuse("this measurement has no points");
  return found;
}

ClassTolerances tolerances_in(const Yaml& value) {
  ClassTolerances tolerances;
  if (value.is_map()) value.allow_only({error_class_names.begin(), error_class_names.end()});
  for (std::size_t i = 0; i < tolerances.size(); ++i) {
    const Yaml own = value.is_map() ? value.find(error_class_names[i]) : value;
    if (own) tolerances[i] = parse_tolerance(own);
  }
  return tolerances;
}

std::vector<Lesson> lessons_of(const std::string& name) {
  std::vector<Lesson> lessons;
  for (const Builtin& builtin : builtins()) {
    if (builtin.text.find(name) == builtin.text.npos) continue;
    const std::string part = fmt::format("{} {}", builtin.kind, builtin.name);
    for (const Group& group : read_groups(load_builtin(builtin).find("values"), part)) {
      if (group.origin.learnt_from != name) continue;
      Lesson& lesson = lessons.emplace_back(Lesson{part, {}, group.origin.detail});
      for (const Assignment& one : group.assignments) lesson.keys.push_back(one.key);
    }
  }
  return lessons;
}

}  // namespace

Case load_case(const std::string& name_or_path, const Location& named_at) {
  const Yaml document = load_document(name_or_path, {"case"}, named_at);
  document.allow_only(
      {"format", "description", "about", "source", "tolerance", "platform", "measurements"});
  Case result{.name = document_name(document), .platform = document.require("platform")};
  if (const Yaml line = document.find("description")) result.description = line.text();
  if (const Yaml source = document.find("source")) result.source = source.text();
  if (is_builtin(document.where())) result.lessons = lessons_of(result.name);

  const ClassTolerances tolerances = tolerances_in(document.find("tolerance"));
  const Yaml entries = document.require("measurements");
  if (entries.items().empty()) entries.refuse("a case needs at least one measurement");
  for (const Yaml& entry : entries.items()) {
    std::ranges::move(measurements_in(entry, result.notices),
                      std::back_inserter(result.measurements));
  }
  const bool unfitted = std::ranges::count(result.measurements, Use::fit, &Measurement::use) == 0;
  for (Measurement& one : result.measurements) {
    const auto fall_back_on = [&](ErrorClass error_class) {
      if (!one.tolerance) one.tolerance = tolerances[static_cast<std::size_t>(error_class)];
    };
    if (unfitted) fall_back_on(ErrorClass::unfitted);
    fall_back_on(one.error_class());
    if (one.error_class() == ErrorClass::forced)
      fall_back_on(one.settings.empty() ? ErrorClass::collective : ErrorClass::what_if);
  }
  return result;
}

std::vector<std::string> builtin_cases() {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind == "case") names.emplace_back(builtin.name);
  }
  return names;
}

bool is_case(const std::string& name_or_path) {
  if (name_or_path.ends_with(".yaml") || name_or_path.ends_with(".yml")) return true;
  // A bare word that is no file is a built-in's name, or a try at one.
  if (!is_file(name_or_path)) return name_or_path.find_first_of("./") == std::string::npos;
  // A pipe has no extension to go by.
  return !std::filesystem::path(name_or_path).has_extension() &&
         ("\n" + read_text(name_or_path, {})).find("\nmeasurements:") != std::string::npos;
}

double parse_tolerance(const Yaml& value) {
  const std::string& text = value.text();
  const bool percent = text.ends_with('%');
  const double number = parse_percent(text, value.where());
  if (number < 0) value.refuse("a tolerance cannot be negative");
  if (!percent && number > 1) {
    value.refuse(
        fmt::format("a tolerance of {0} is ambiguous; write {0}% or {1:g}%", text, number * 100));
  }
  return percent ? number / 100 : number;
}

}  // namespace weft
