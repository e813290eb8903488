#include "validation/read/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "validation/pairs/matrix.hpp"
#include "validation/read/csv.hpp"
#include "validation/read/log.hpp"
#include "validation/read/pasted.hpp"
#include "validation/read/remarks.hpp"
#include "validation/read/repeats.hpp"
#include "validation/read/suite.hpp"
#include "validation/read/untitled.hpp"

namespace weft::reading {

extern const Suite imb_suite, netpipe_suite, perftest_suite, ucx_perftest_suite, iperf_suite,
    fi_pingpong_suite, nccl_tests_suite;

std::span<const Suite* const> suites() {
  static constexpr std::array all{&osu_suite,         &imb_suite,          &netpipe_suite,
                                  &perftest_suite,    &ucx_perftest_suite, &iperf_suite,
                                  &fi_pingpong_suite, &nccl_tests_suite};
  return all;
}

}  // namespace weft::reading

namespace weft {
namespace {

using reading::Block;
using reading::Suite;

/// Fewer rows than this, with no heading, are numbers that happen to be in the log.
constexpr std::size_t fewest_untitled_rows = 3;

bool is_table(const Block& block) {
  return block.rows.size() >= fewest_untitled_rows || !block.heading.columns.empty();
}

std::optional<MeasuredTable> self_described(const Block& block) {
  if (block.heading.suite != nullptr) return block.heading.suite->read(block);
  for (const Suite* suite : reading::suites()) {
    if (suite->recognises != nullptr || suite->read == nullptr || !is_table(block)) continue;
    if (auto table = suite->read(block)) return table;
  }
  return std::nullopt;
}

/// The rows as those of the benchmark that the command line or the sentence above them names.
std::optional<MeasuredTable> as_introduced(const Block& block, std::vector<std::string>& notices) {
  const std::string name = reading::benchmark_named_in(block.introduction);
  if (name.empty() || !is_table(block)) return std::nullopt;
  const Location& where = block.heading.table.where;
  const Benchmark benchmark = Benchmark::load(name, where);
  for (const std::string_view line : {block.introduction, block.text_above}) {
    const auto unit = reading::unit_stated_in(line);
    if (unit && block.heading.columns.empty() &&
        (unit->unit != benchmark.unit() || unit->factor != 1))
      return std::nullopt;
  }
  try {
    MeasuredTable table = table_as(block, benchmark);
    reading::halve_round_trips(block.heading.columns, table, notices);
    notices.push_back(
        fmt::format("{}: taking this table for {}, which is named above it", where.text(), name));
    return table;
  } catch (const InputError&) {
    return std::nullopt;  // it is of something else, and is treated as any without a title
  }
}

void add_untitled(std::vector<Block> blocks, const std::optional<Benchmark>& benchmark,
                  Reading& reading) {
  if (!reading.tables.empty() || std::ranges::any_of(blocks, is_table)) {
    std::erase_if(blocks, [](const Block& block) { return !is_table(block); });
  }
  // The flag is for the tables that nothing else names, if there are titled ones.
  if (!benchmark || !reading.tables.empty()) {
    std::erase_if(blocks, [&](const Block& block) {
      auto table = as_introduced(block, reading.notices);
      if (table) reading.tables.push_back(std::move(*table));
      return table.has_value();
    });
  }
  if (blocks.empty()) return;
  const Location& first = blocks.front().heading.table.where;
  if (!benchmark && reading.tables.empty()) reading::refuse_untitled(first);
  // If the benchmark has a titled table here, then the untitled ones are of something else.
  if (!benchmark ||
      std::ranges::count(reading.tables, benchmark->name(), &MeasuredTable::benchmark) > 0) {
    reading.notices.push_back(first.text() +
                              ": passing over a table that has no title; to use it, put its "
                              "benchmark's name on the line above");
    return;
  }
  for (Block& block : blocks) {
    const std::string_view columns = block.heading.columns;
    reading.tables.push_back(table_as(std::move(block), *benchmark));
    reading::halve_round_trips(columns, reading.tables.back(), reading.notices);
  }
}

/// Fills in what the rest of a table implies.
void complete(MeasuredTable& table) {
  for (const Suite* suite : reading::suites()) {
    if (!table.ranks &&
        std::ranges::count(split_words(suite->two_rank_programs), table.benchmark) > 0)
      table.ranks = 2;
  }
  if (!table.launch.ranks) return;
  if (!table.ranks) table.ranks = table.launch.ranks;
  if (table.job_ranks() != table.launch.ranks) table.launch = {};
}

/// Another tool's rows can pass for a benchmark's, so beside them only titled tables are read.
void pass_over(const reading::Log& log, Reading& reading) {
  for (const auto& [where, cause] : log.passed_over) {
    if (reading.tables.empty()) throw InputError(where, cause);
    reading.notices.push_back(fmt::format("{}: passed over: {}", where.text(), cause));
  }
}

/// Tables typed beside a tool's own. They may be of anything, so they never spoil the rest.
void add_markdown(std::string_view text, const std::string& file, const reading::Log& log,
                  const std::optional<Benchmark>& benchmark, Reading& reading) {
  try {
    for (const reading::Sheet& sheet : reading::markdown_sheets(text, file, reading.notices)) {
      if (!std::ranges::binary_search(log.taken_lines, sheet.where.line))
        reading::read_sheet(sheet, benchmark, reading);
    }
  } catch (const InputError& error) {
    reading.notices.push_back(fmt::format("passing over a typed table: {}", error.what()));
  }
}

/// False if the text has none.
bool add_sheets(std::string_view text, const std::string& file, bool may_be_bare,
                const std::optional<Benchmark>& benchmark, Reading& reading) {
  Reading own;
  std::vector<reading::Sheet> sheets = reading::headed_sheets(text, file, own.notices);
  if (sheets.empty() && may_be_bare) sheets = reading::bare_sheets(text, file, own.notices);
  if (sheets.empty()) return false;
  for (const reading::Sheet& sheet : sheets) reading::read_sheet(sheet, benchmark, own);
  reading = std::move(own);
  return true;
}

}  // namespace

std::string suite_names() {
  std::vector<std::string_view> names;
  for (const Suite* suite : reading::suites()) names.push_back(suite->name);
  return either_of(names);
}

Reading read_output(std::string_view output, const std::string& file,
                    const std::optional<Benchmark>& untitled) {
  const std::string text = reading::as_printed(output);
  reading::Log log = reading::scan_log(text, file, untitled ? untitled->name() : "");
  reading::drop_usual_parameters(log.tables);
  Reading result{std::move(log.tables), std::move(log.notices)};
  std::vector<Block> unnamed;
  for (Block& block : log.blocks) {
    if (const auto sheet = reading::sheet_under_title(block, result.notices)) {
      reading::read_sheet(*sheet, untitled, result);
    } else if (auto table = self_described(block)) {
      result.tables.push_back(std::move(*table));
    } else {
      unnamed.push_back(std::move(block));
    }
  }
  // A log that has a benchmark's file as well as its progress has the same run twice.
  std::erase_if(log.progress, [&](const MeasuredTable& run) {
    return std::ranges::count(result.tables, run.benchmark, &MeasuredTable::benchmark) > 0;
  });
  result.tables.insert(result.tables.end(), log.progress.begin(), log.progress.end());

  if (!result.tables.empty()) add_markdown(text, file, log, untitled, result);
  if (!log.passed_over.empty()) {
    pass_over(log, result);
  } else if (!result.tables.empty() ||
             !add_sheets(text, file, std::ranges::none_of(unnamed, is_table), untitled, result)) {
    add_untitled(std::move(unnamed), untitled, result);
  }
  if (result.tables.empty()) {
    throw InputError({file}, "found no table of figures; expected the output of " + suite_names() +
                                 ", or CSV or Markdown with a 'size' column");
  }
  std::ranges::stable_sort(result.tables, {}, [](const auto& table) { return table.where.line; });
  for (MeasuredTable& table : result.tables) complete(table);
  reading::number_experiments(result.tables, log);
  return result;
}

Reading read_file(const std::string& path, const Location& named_at,
                  const std::optional<Benchmark>& untitled) {
  const std::string text = read_text(path, named_at);
  try {
    return read_output(text, input_name(path), untitled);
  } catch (const InputError&) {
    if (!is_pair_matrix(text)) throw;
    throw InputError(
        {input_name(path)},
        "this has figures for many pairs of nodes, and no curve; give it to 'weft accept'");
  }
}

}  // namespace weft
