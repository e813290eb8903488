#include "validation/read/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "input/text.hpp"
#include "validation/read/cells.hpp"

namespace weft::reading {
namespace {

/// A comma comes last, since it may be a decimal mark in the others' fields.
constexpr std::string_view delimiters = "\t;|,";

/// No field of ours holds a quote or a line break, so quotes are only stripped.
Words fields_of(std::string_view line, char delimiter) {
  Words fields;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != delimiter)) continue;
    std::string_view field = trim(line.substr(start, i - start));
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"')) {
      field = trim(field.substr(1, field.size() - 2));
    }
    fields.push_back(field);
    start = i + 1;
  }
  return fields;
}

std::string identifier(std::string_view text) {
  return join(views_of(terms_of(text)), "_");
}

bool is_blank(std::string_view cell) {
  const std::string name = identifier(cell);
  return cell.find_first_not_of("-.?") == std::string_view::npos || name == "na" || name == "n_a" ||
         name == "nan" || name == "null" || name == "none";
}

struct Sheet {
  Location where;  // of its headings, or else of its first row
  char delimiter = ',';
  Words headings;
  std::size_t size_column = 0;
  std::vector<Row> rows;

  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const {
    const auto found = std::ranges::find(headings, name, identifier);
    if (found == headings.end()) return std::nullopt;
    return found - headings.begin();
  }

  /// "" if there is no such column.
  [[nodiscard]] std::string_view cell(const Row& row, std::string_view name) const {
    const auto index = column(name);
    return index ? row.cells[*index] : "";
  }

  /// Of a size that has no unit of its own.
  [[nodiscard]] double size_unit() const {
    const std::vector<std::string> terms = terms_of(headings[size_column]);
    const std::string_view last = terms.empty() ? std::string_view() : terms.back();
    if (last == "kb" || last == "mb") {
      throw InputError(where, fmt::format("'{}' is ambiguous between powers of 1000 and of 1024; "
                                          "head it with KiB or MiB, or give bytes",
                                          headings[size_column]));
    }
    return last == "kib" ? 1024 : last == "mib" ? 1048576 : 1;
  }
};

/// The first line that heads a table or, failing that, is a size and a figure.
std::optional<Sheet> find_sheet(const Words& lines, const std::string& file) {
  std::optional<Sheet> bare;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Location where{file, static_cast<int>(i) + 1};
    for (const char delimiter : delimiters) {
      const Words fields = fields_of(lines[i], delimiter);
      const auto size = std::ranges::find_if(fields, names_size);
      if (fields.size() < 2) continue;
      if (size != fields.end() && std::ranges::none_of(fields, is_numeric)) {
        return Sheet{where, delimiter, fields, static_cast<std::size_t>(size - fields.begin())};
      }
      const bool pair = fields.size() == 2 && size_in(fields[0]) && is_numeric(fields[1]);
      if (!bare && pair && delimiter != '\t')
        bare = Sheet{{file, where.line - 1}, delimiter, {"", ""}};
    }
  }
  return bare;
}

/// Takes each line below the headings that has a size. Titles, totals and notes have none.
void take_rows(const Words& lines, Sheet& sheet) {
  const double unit = sheet.size_unit();
  for (auto i = static_cast<std::size_t>(sheet.where.line); i < lines.size(); ++i) {
    Row row{fields_of(lines[i], sheet.delimiter), static_cast<int>(i) + 1};
    const Location where{sheet.where.file, row.line};
    if (row.cells.size() < 2 || row.cells.size() <= sheet.size_column) continue;
    const std::string_view size = row.cells[sheet.size_column];
    if (names_size(size) && row.cells != sheet.headings) {
      throw InputError(where,
                       "a second table with other columns starts here; give it a file of its own");
    }
    if (size.find_first_of("0123456789") > 1) continue;
    if (!size_in(size, unit)) {
      throw InputError(
          where, fmt::format("expected a size such as 4096 or 4KiB, not {}", in_quotes(size)));
    }
    while (row.cells.size() > sheet.headings.size() && row.cells.back().empty())
      row.cells.pop_back();
    if (row.cells.size() > sheet.headings.size()) {
      throw InputError(where,
                       fmt::format("this row has {} fields and the table has {}; if a figure "
                                   "holds a '{}', quote it",
                                   row.cells.size(), sheet.headings.size(), sheet.delimiter));
    }
    row.cells.resize(sheet.headings.size());
    sheet.rows.push_back(std::move(row));
  }
  sheet.where.line = std::max(sheet.where.line, 1);
}

/// The rows of one benchmark on one job, and the column that has its figures, if that is known.
struct Series {
  std::string benchmark;
  std::optional<std::size_t> column;
  std::vector<Row> rows;
};

/// The built-in benchmark that a heading such as "osu_bw (MB/s)" starts with, or "".
std::string benchmark_heading(std::string_view heading) {
  for (std::string name = identifier(heading);; name.resize(name.rfind('_'))) {
    if (Benchmark::is_builtin(name)) return name;
    if (name.find('_') == std::string::npos) return "";
  }
}

std::vector<Series> series_in(const Sheet& sheet, const std::optional<Benchmark>& fallback) {
  std::vector<std::pair<std::string, std::optional<std::size_t>>> named_columns;
  for (std::size_t i = 0; i < sheet.headings.size(); ++i) {
    const std::string name = benchmark_heading(sheet.headings[i]);
    if (!name.empty()) named_columns.emplace_back(name, i);
  }
  if (named_columns.empty()) named_columns.emplace_back();

  std::vector<Series> result;
  std::map<std::pair<std::string, std::optional<std::size_t>>, std::size_t> index;
  for (const Row& row : sheet.rows) {
    std::string job;
    for (const char* name : {"unit", "nodes", "per_node", "ranks"}) {
      job += fmt::format(";{}", sheet.cell(row, name));
    }
    for (auto [name, column] : named_columns) {
      if (name.empty()) name = identifier(sheet.cell(row, "benchmark"));
      if (name.empty() && !fallback) refuse_untitled({sheet.where.file, row.line});
      if (name.empty()) name = fallback->name();
      const auto [entry, is_new] = index.try_emplace({name + job, column}, result.size());
      if (is_new) result.push_back({name, column, {}});
      result[entry->second].rows.push_back(row);
    }
  }
  return result;
}

/// How surely a heading names the figure that a benchmark with `unit` reports; 0 if it does not.
int likeness(std::string_view heading, const std::string& unit, bool slowest_rank) {
  const std::vector<std::string> terms = terms_of(heading);
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::find_first_of(terms, words) != terms.end();
  };
  const std::optional<Scale> scale = scale_in(heading);
  const bool named =
      unit == "us" ? has({"latency", "lat", "time", "t"}) : has({"bandwidth", "bw", "throughput"});
  if (scale ? scale->unit != unit : !named && !has({"value", "measured", "result"})) return 0;
  if (has({"max"})) return slowest_rank ? 3 : 1;
  return has({"min", "std", "stddev", "p50", "p90", "p95", "p99", "predicted"}) ? 1 : 2;
}

std::size_t figure_column(const Sheet& sheet, const std::string& benchmark,
                          const std::string& unit) {
  if (sheet.headings.size() == 2) return 1 - sheet.size_column;
  std::vector<int> scores;
  for (const std::string_view heading : sheet.headings) {
    scores.push_back(likeness(heading, unit, benchmark.starts_with("imb_")));
  }
  const auto best = std::ranges::max_element(scores);
  if (*best == 0 || std::ranges::count(scores, *best) > 1) {
    throw InputError(
        sheet.where,
        fmt::format("cannot tell which column has the figures of {0}; head it '{0} ({1})'",
                    benchmark, unit));
  }
  return static_cast<std::size_t>(best - scores.begin());
}

void take_job(const Sheet& sheet, const Row& row, MeasuredTable& table) {
  const auto count = [&](std::string_view name) -> std::optional<int> {
    const std::string_view cell = sheet.cell(row, name);
    if (cell.empty()) return std::nullopt;
    const auto value = size_in(cell).value_or(0_B).count();
    if (value >= 1 && value <= MeasuredTable::most_ranks) return static_cast<int>(value);
    throw InputError(table.where,
                     fmt::format("expected a count of {} up to the limit of {}, not '{}'", name,
                                 MeasuredTable::most_ranks, cell));
  };
  table.ranks = count("ranks");
  const auto nodes = count("nodes");
  const auto per_node = count("per_node");
  if (!nodes || !per_node) return;
  const std::int64_t slots = std::int64_t{*nodes} * *per_node;
  if (slots > MeasuredTable::most_ranks || table.ranks > slots) {
    throw InputError(table.where, "nodes x per_node is less than ranks, or past the limit");
  }
  table.ranks = table.ranks.value_or(static_cast<int>(slots));
  table.job = JobShape{*nodes, *per_node, *table.ranks};
}

/// For a heading that has no known unit: whether it has seconds with some other prefix.
bool has_unreadable_unit(std::string_view heading) {
  return heading.find('/') == std::string_view::npos &&
         std::ranges::any_of(terms_of(heading),
                             [](const std::string& term) { return scale_in(term).has_value(); });
}

MeasuredTable table_of(const Sheet& sheet, Series series, std::vector<std::string>& notices) {
  const Row first = series.rows.front();
  MeasuredTable table{.benchmark = series.benchmark, .where = {sheet.where.file, first.line}};
  take_job(sheet, first, table);
  std::optional<Scale> scale = scale_in(sheet.cell(first, "unit"));
  table.unit = Benchmark::is_builtin(table.benchmark)
                   ? Benchmark::load(table.benchmark, table.where).unit()
                   : scale.value_or(Scale{"us"}).unit;
  const std::size_t column =
      series.column ? *series.column : figure_column(sheet, table.benchmark, table.unit);
  if (!scale) scale = scale_in(sheet.headings[column]);
  if (!scale && has_unreadable_unit(sheet.headings[column])) {
    throw InputError(sheet.where,
                     fmt::format("cannot read the unit of column {}, which may have been saved in "
                                 "another encoding; write it as us, ns, ms or s",
                                 column + 1));
  }
  if (!scale) {
    notices.push_back(fmt::format("{}: taking the figures of {} to be in {}", sheet.where.file,
                                  table.benchmark, table.unit));
  } else if (scale->unit != table.unit) {
    throw InputError(sheet.where, fmt::format("{} is measured in {}, which '{}' is not",
                                              table.benchmark, table.unit, sheet.headings[column]));
  } else if (scale->doubtful) {
    notices.push_back(
        fmt::format("{}: taking the rates of {} to be in bytes; for bits, write Mbit/s or Gbit/s",
                    sheet.where.file, table.benchmark));
  }

  std::erase_if(series.rows, [&](const Row& row) { return is_blank(row.cells[column]); });
  const std::vector<double> values =
      read_column(series.rows, column, sheet.where.file, sheet.delimiter == ';');
  const double unit = sheet.size_unit();
  for (std::size_t i = 0; i < values.size(); ++i) {
    table.points.push_back({size_in(series.rows[i].cells[sheet.size_column], unit).value_or(0_B),
                            values[i] * scale.value_or(Scale{}).factor});
  }
  std::ranges::stable_sort(table.points, {}, &MeasuredPoint::size);
  halve_round_trips(sheet.headings[column], table, notices);
  return table;
}

}  // namespace

std::optional<Reading> read_csv(std::string_view text, const std::string& file,
                                const std::optional<Benchmark>& benchmark) {
  const Words lines = split(text, '\n');
  std::optional<Sheet> sheet = find_sheet(lines, file);
  if (!sheet) return std::nullopt;
  take_rows(lines, *sheet);
  if (sheet->rows.empty()) return std::nullopt;
  Reading reading;
  for (Series& series : series_in(*sheet, benchmark)) {
    MeasuredTable table = table_of(*sheet, std::move(series), reading.notices);
    if (!table.points.empty()) reading.tables.push_back(std::move(table));
  }
  return reading;
}

void halve_round_trips(std::string_view heading, MeasuredTable& table,
                       std::vector<std::string>& notices) {
  if (!names_round_trip(heading, table.benchmark)) return;
  for (MeasuredPoint& point : table.points) point.value /= 2;
  notices.push_back(fmt::format("{}: halving the round trips, since {} reports the time one way",
                                table.where.file, table.benchmark));
}

void refuse_untitled(const Location& where) {
  throw InputError(where,
                   "this table does not say which benchmark it is from; name it with "
                   "--benchmark, such as --benchmark osu_latency");
}

}  // namespace weft::reading
