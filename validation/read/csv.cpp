#include "validation/read/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "input/text.hpp"
#include "validation/read/follower.hpp"
#include "validation/read/remarks.hpp"
#include "validation/read/series.hpp"
#include "validation/read/untitled.hpp"

namespace weft::reading {
namespace {

/// From the heading or, failing that, from the first cell that has a unit.
std::optional<Scale> column_scale(std::string_view heading, const std::vector<Row>& rows,
                                  std::size_t column) {
  if (auto scale = scale_in(heading)) return scale;
  for (const Row& row : rows) {
    if (auto scale = unit_of(row.cells[column])) return scale;
  }
  return std::nullopt;
}

bool mentions(std::string_view heading, std::initializer_list<std::string_view> words) {
  const std::vector<std::string> terms = terms_of(heading);
  return std::ranges::find_first_of(terms, words) != terms.end();
}

bool names_figure_in(std::string_view heading, const std::string& unit) {
  return unit == "us" ? mentions(heading, {"latency", "lat", "time", "t"})
                      : mentions(heading, {"bandwidth", "bw", "throughput"});
}

/// Whether a column stands beside the usual figure, as its spread does.
bool names_statistic(std::string_view heading) {
  return mentions(heading, {"min", "peak", "std", "stddev", "stdev", "sd", "error", "p50", "p90",
                            "p95", "p99", "percentile", "predicted"});
}

/// How surely a column holds the figure that a benchmark with `unit` reports; 0 if it does not.
int likeness(std::string_view heading, const std::optional<Scale>& scale, const std::string& unit,
             bool slowest_rank) {
  const bool named =
      names_figure_in(heading, unit) || mentions(heading, {"value", "measured", "result"});
  if (scale ? scale->unit != unit : !named) return 0;
  if (mentions(heading, {"max"})) return slowest_rank ? 3 : 1;
  return names_statistic(heading) ? 1 : 2;
}

/// Whether a column is worked out from others, as a speedup is.
bool names_comparison(std::string_view heading) {
  return contains(heading, "%") || contains(heading, "\u0394") ||
         mentions(heading, {"speedup", "slowdown", "ratio", "factor", "diff", "difference", "delta",
                            "change", "gain", "improvement", "efficiency", "vs"});
}

/// Whether a heading says that its column holds no figures in `unit`.
bool names_something_else(std::string_view heading, const std::string& unit) {
  return (names_count(heading) && heading.find_first_of(digits) != 0) ||
         heading.find_first_of("/%") != heading.npos ||
         names_figure_in(heading, unit == "us" ? "MB/s" : "us");
}

/// Those that hold figures, under headings that say whose they are but not of what.
std::vector<std::size_t> compared_columns(const Sheet& sheet, const Series& series) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sheet.headings.size(); ++column) {
    const std::string_view heading = sheet.headings[column];
    const auto holds_figure = [&](const Row& row) {
      return is_blank(row.cells[column]) || is_figure(row.cells[column]);
    };
    // Rates are often typed whole, but then rise with the size.
    const bool may_count =
        is_whole_column(series.rows, column) &&
        (series.table.unit == "us" ||
         size_in(series.rows.front().cells[column]) >= size_in(series.rows.back().cells[column]));
    if (column != sheet.size_column && has_terms(heading) && !may_count &&
        !names_comparison(heading) && !names_statistic(heading) && !mentions(heading, {"max"}) &&
        !names_something_else(heading, series.table.unit) &&
        !column_scale(heading, series.rows, column) &&
        std::ranges::all_of(series.rows, holds_figure)) {
      columns.push_back(column);
    }
  }
  const bool is_mean = columns.size() == 1 &&
                       is_among(identifier(sheet.headings[columns[0]]), "avg average mean median");
  if (columns.size() < 2 && !is_mean) columns.clear();
  return columns;
}

/// One, or one for each of the things compared, such as "before" and "after".
std::vector<std::size_t> figure_columns(const Sheet& sheet, const Series& series) {
  const MeasuredTable& table = series.table;
  std::vector<int> scores;
  for (std::size_t column = 0; column < sheet.headings.size(); ++column) {
    const std::string_view heading = sheet.headings[column];
    const auto scale = column_scale(heading, series.rows, column);
    // A lone column is the figure, unless it says that it is something else or may be a count.
    const bool is_other = names_something_else(heading, table.unit) ||
                          (has_terms(heading) && is_whole_column(series.rows, column));
    const bool is_lone = sheet.headings.size() == 2 && (scale || !is_other);
    const bool is_ruled_out =
        column == sheet.size_column || (!is_lone && names_comparison(heading));
    scores.push_back(
        is_ruled_out ? 0
        : is_lone    ? 1
                     : likeness(heading, scale, table.unit, table.benchmark.starts_with("imb_")));
  }
  const int best = std::ranges::max(scores);
  std::vector<std::size_t> columns;
  if (best == 0) columns = compared_columns(sheet, series);
  for (std::size_t column = 0; best > 0 && column < scores.size(); ++column) {
    if (scores[column] == best) columns.push_back(column);
  }
  if (columns.empty() || (best == 1 && columns.size() > 1)) {
    throw InputError(
        sheet.where,
        fmt::format("cannot tell which column has the figures of {0}; head it '{0} ({1})'",
                    table.benchmark, table.unit));
  }
  return columns;
}

/// For a heading that has no known unit: whether it has seconds with some other prefix.
bool has_unreadable_unit(std::string_view heading) {
  return heading.find('/') == std::string_view::npos &&
         std::ranges::any_of(terms_of(heading),
                             [](const std::string& term) { return scale_in(term).has_value(); });
}

/// What the figures in `column` are in, which must suit the table's benchmark.
Scale figure_scale(const Sheet& sheet, const Series& series, std::size_t column,
                   std::vector<std::string>& notices) {
  const MeasuredTable& table = series.table;
  std::optional<Scale> scale = scale_in(series.unit);
  if (!scale && !is_blank(series.unit)) {
    throw InputError(table.where,
                     fmt::format("{} is not a unit of time or rate, such as us or MB/s",
                                 in_quotes(series.unit)));
  }
  if (const auto stated = unit_stated_in(sheet.above);
      !scale && !scale_in(sheet.headings[column]) && stated && stated->unit == table.unit) {
    scale = stated;
  }
  // perftest's own heading, whose megabyte is 2^20 bytes.
  if (contains(sheet.headings[column], "BW average[MB/sec]")) scale = {"MB/s", binary_megabyte};
  const bool assumed = !scale && !scale_in(sheet.headings[column]);
  if (!scale) scale = column_scale(sheet.headings[column], series.rows, column);
  if (!scale && has_unreadable_unit(sheet.headings[column])) {
    throw InputError(sheet.where,
                     fmt::format("cannot read the unit of column {}, which may have been saved in "
                                 "another encoding; write it as us, ns, ms or s",
                                 column + 1));
  }
  if (!scale) {
    const std::string notice = fmt::format("{}: taking the figures of {} to be in {}",
                                           sheet.where.file, table.benchmark, table.unit);
    if (notices.empty() || notices.back() != notice) notices.push_back(notice);
  } else if (scale->unit != table.unit) {
    throw InputError(sheet.where, fmt::format("{} is measured in {}, which '{}' is not",
                                              table.benchmark, table.unit, sheet.headings[column]));
  } else if (scale->doubtful) {
    notices.push_back(
        fmt::format("{}: taking the rates of {} to be in bytes; for bits, write Mbit/s or Gbit/s",
                    sheet.where.file, table.benchmark));
  }
  return assumed ? Scale{.unit = table.unit, .assumed = true} : scale.value_or(Scale());
}

MeasuredTable table_of(const Sheet& sheet, Series series, std::size_t column,
                       std::vector<std::string>& notices) {
  MeasuredTable& table = series.table;
  const Scale scale = figure_scale(sheet, series, column, notices);

  const std::string& file = sheet.where.file;
  std::erase_if(series.rows, [&](const Row& row) { return is_blank(row.cells[column]); });
  const auto values = read_column(series.rows, column, file, scale, sheet.delimiter == ';');
  const auto sizes = read_sizes(series.rows, sheet.size_column, file, sheet.size_unit());
  for (std::size_t i = 0; i < values.size(); ++i) {
    table.points.push_back({sizes[i], values[i]});
    if (size_in(series.rows[i].cells[sheet.size_column], sheet.size_unit()) == sizes[i]) continue;
    const std::string notice = file + ": taking KB and MB in the sizes to be powers of 1,024";
    if (notices.empty() || notices.back() != notice) notices.push_back(notice);
  }
  std::ranges::stable_sort(table.points, {}, &MeasuredPoint::size);
  halve_round_trips(sheet.headings[column], table, notices);
  return std::move(table);
}

void add_tables(const Sheet& sheet, Series series, Reading& reading) {
  MeasuredTable& table = series.table;
  const std::string_view heading = series.column ? sheet.headings[*series.column] : "";
  if (table.unit.empty()) {
    table.unit = scale_in(series.unit.empty() ? heading : series.unit)
                     .value_or(Scale{contains(table.benchmark, "bw") ? "MB/s" : "us"})
                     .unit;
  }
  const auto columns = series.column ? std::vector{*series.column} : figure_columns(sheet, series);
  constexpr std::size_t most_compared = 100;
  if (columns.size() > most_compared) {
    throw InputError(sheet.where,
                     fmt::format("this table has {} columns of figures, past the limit of {}",
                                 columns.size(), most_compared));
  }
  for (const std::size_t column : columns)
    table.conditions.erase(identifier(sheet.headings[column]));
  for (const std::size_t column : columns) {
    MeasuredTable own = table_of(sheet, series, column, reading.notices);
    const std::string_view name =
        trim(sheet.headings[column].substr(0, sheet.headings[column].find_first_of("([")));
    const auto is_namesake = [&](std::size_t other) {
      return sheet.headings[other].starts_with(name);
    };
    // "Run 1" and "Run 2" are repeats.
    if (columns.size() > 1 && (!names_count(name) || name.find_first_of(digits) == 0))
      own.conditions["column"] =
          std::ranges::count_if(columns, is_namesake) > 1 ? sheet.headings[column] : name;
    if (const Words words = split_words(name); words.size() == 2) {
      // "4 nodes" or "64 ranks"
      if (same_word(words[1], "nodes")) own.launch.nodes = count_after(words[0], "");
      if (is_among(words[1], "ranks procs processes")) own.ranks = count_after(words[0], "");
    }
    if (!own.points.empty()) reading.tables.push_back(std::move(own));
  }
}

}  // namespace

void read_sheet(const Sheet& sheet, const std::optional<Benchmark>& benchmark, Reading& reading) {
  if (benchmark && sheet.headings == Words{"", ""}) refuse_counts(sheet.rows, sheet.where);
  std::map<std::string, std::string> units;
  if (benchmark) units[benchmark->name()] = benchmark->unit();
  // The flag is believed before a caption, unless the two measure different things.
  std::string untitled = benchmark_named_in(sheet.above);
  if (benchmark &&
      (untitled.empty() || Benchmark::load(untitled, sheet.where).unit() == benchmark->unit())) {
    untitled = benchmark->name();
  }
  for (Series& series : series_in(sheet)) {
    if (series.table.benchmark.empty()) {
      if (untitled.empty()) refuse_untitled(series.table.where);
      series.table.benchmark = untitled;
    }
    const std::string& name = series.table.benchmark;
    std::string& unit = units[name];
    if (unit.empty() && Benchmark::is_builtin(name))
      unit = Benchmark::load(name, series.table.where).unit();
    series.table.unit = unit;
    add_tables(sheet, std::move(series), reading);
  }
}

void halve_round_trips(std::string_view heading, MeasuredTable& table,
                       std::vector<std::string>& notices) {
  if (!names_round_trip(heading, table.benchmark)) return;
  for (MeasuredPoint& point : table.points) point.value /= 2;
  notices.push_back(fmt::format("{}: halving the round trips, since {} reports the time one way",
                                table.where.file, table.benchmark));
}

}  // namespace weft::reading
