#include "cli/measured_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "validation/read/read.hpp"
#include "validation/runs.hpp"

namespace weft {

namespace flags {

Option benchmark() {
  return {"--benchmark", "NAME", "What a table without a title is, such as osu_latency"};
}

Option skip() {
  return {.name = "--skip",
          .value = "NAME",
          .help = "Leave out a benchmark's tables; repeatable",
          .repeats = true};
}

Option where() {
  return {.name = "--where",
          .value = "COLUMN=VALUE",
          .help = "Of a CSV file's rows, take only these; repeatable",
          .repeats = true};
}

Option brief() {
  return {"--brief", "", "Leave out the table and plot of each curve"};
}

std::vector<Option> measured_files() {
  return {platform(), set(),   nodes(),     per_node(), ranks(),
          map_by(),   cores(), benchmark(), skip(),     where()};
}

}  // namespace flags

namespace {

Labels wanted_rows(const Arguments& arguments) {
  Labels wanted;
  for (const std::string_view text : arguments.all("--where")) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos ||
        !wanted.emplace(trim(text.substr(0, equals)), trim(text.substr(equals + 1))).second) {
      throw InputError({"--where"}, fmt::format("expected one value for a column, such as "
                                                "cluster=new, but found {}",
                                                in_quotes(text)));
    }
  }
  return wanted;
}

Case case_of_files(const std::vector<std::string>& paths, const Arguments& arguments) {
  const std::vector<MeasuredTable> tables = tables_of(paths, arguments);
  if (!arguments.has("--platform")) {
    throw InputError({paths.front()},
                     "benchmark output does not say what cluster it is from; give "
                     "--platform, with a file or a name from 'weft list'");
  }
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::string& path : paths)
    names.push_back(input_name(path.substr(path.rfind('/') + 1)));
  Case result{.name = join(views_of(names), ", ")};
  const ShapeFlags shape = shape_of(arguments);
  result.measurements = measurements_from(
      tables, {shape.nodes, shape.per_node, shape.ranks, shape.map_by, shape.cores},
      result.notices);
  if (result.measurements.empty()) {
    std::ranges::for_each(result.notices, notice);
    throw InputError({paths.front()},
                     "no table is left of a benchmark that Weft models; 'weft list' names those");
  }
  return result;
}

Case named_case(const std::string& name, const Arguments& arguments) {
  for (const char* flag : {"--nodes", "--per-node", "--ranks", "--map-by", "--cores", "--benchmark",
                           "--skip", "--where"}) {
    if (!arguments.has(flag)) continue;
    throw InputError({flag}, fmt::format("this describes files of benchmark output, but {} is a "
                                         "case, which says how each of its measurements was run",
                                         name));
  }
  return load_case(name, {});
}

}  // namespace

std::vector<MeasuredTable> tables_of(const std::vector<std::string>& paths,
                                     const Arguments& arguments) {
  std::optional<Benchmark> untitled;
  if (const Yaml name = arguments.value("--benchmark"))
    untitled = Benchmark::load(name.text(), name.where());
  std::vector<MeasuredTable> tables;
  for (const std::string& path : paths) {
    Reading reading = read_file(path, {}, untitled);
    std::ranges::for_each(reading.notices, notice);
    std::ranges::move(reading.tables, std::back_inserter(tables));
  }
  if (untitled && std::ranges::count(tables, untitled->name(), &MeasuredTable::benchmark) == 0) {
    notice(fmt::format("--benchmark {} names no table, since each has a title of its own",
                       untitled->name()));
  }
  for (const std::string& name : arguments.all("--skip")) {
    if (std::erase_if(tables,
                      [&](const auto& table) { return same_word(table.benchmark, name); }) == 0) {
      notice(fmt::format("--skip {} matches no table; 'weft read' lists them", name));
    }
  }
  if (arguments.has("--where")) keep_where(wanted_rows(arguments), {"--where"}, tables);
  return tables;
}

std::vector<Case> cases_of(const std::vector<std::string>& inputs, const Arguments& arguments) {
  std::vector<Case> cases;
  std::vector<std::string> files;
  for (const std::string& input : inputs) {
    if (is_case(input)) {
      cases.push_back(named_case(input, arguments));
    } else {
      files.push_back(input);
    }
  }
  if (!cases.empty() && !files.empty()) {
    throw InputError({files.front()},
                     "give either cases or files of benchmark output; a case can "
                     "take a file with 'file:'");
  }
  if (!files.empty()) cases.push_back(case_of_files(files, arguments));
  for (Case& one : cases) {
    if (arguments.has("--platform")) one.platform = arguments.value("--platform");
    std::ranges::for_each(one.notices, notice);
  }
  return cases;
}

}  // namespace weft
