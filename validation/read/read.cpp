#include "validation/read/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/files.hpp"
#include "validation/read/csv.hpp"
#include "validation/read/log.hpp"

namespace weft {
namespace {

using reading::Block;
using reading::Suite;

/// Fewer rows than this, with no heading, are numbers that happen to be in the log.
constexpr std::size_t fewest_untitled_rows = 3;

/// The programs that use two ranks, and so need not print how many.
constexpr std::array two_rank_programs{"osu_latency", "osu_bw",       "osu_bibw",
                                       "netpipe",     "imb_pingpong", "imb_pingping"};

bool is_table(const Block& block) {
  return block.rows.size() >= fewest_untitled_rows || !block.heading.columns.empty();
}

std::optional<MeasuredTable> self_described(const Block& block) {
  if (block.heading.suite == Suite::osu) return osu_table(block);
  if (block.heading.suite == Suite::imb) return imb_table(block);
  return is_table(block) ? netpipe_table(block) : std::nullopt;
}

MeasuredTable table_as(Block block, const Benchmark& benchmark) {
  block.heading.table.benchmark = benchmark.name();
  const bool imb_columns = benchmark.name().starts_with("imb_") && block.rows[0].cells.size() >= 4;
  const std::vector<std::string> terms = reading::terms_of(block.heading.columns);
  const std::string second = terms.size() > 1 ? terms[1] : "";
  if (second == "iterations" || (second == "repetitions" && !imb_columns)) {
    throw InputError(block.heading.table.where,
                     fmt::format("the second column counts {}, so this is not the output of {} "
                                 "(ib_write_bw and its kin run without MPI); to use it all the "
                                 "same, save the sizes and one column of figures as CSV",
                                 second, benchmark.name()));
  }
  MeasuredTable table = imb_columns ? imb_table(block) : osu_table(block);
  if (!reading::scale_in(block.heading.columns)) table.unit = benchmark.unit();
  if (table.unit != benchmark.unit()) {
    throw InputError(table.where, fmt::format("this table is in {}, but {} reports {}", table.unit,
                                              benchmark.name(), benchmark.unit()));
  }
  return table;
}

void add_untitled(std::vector<Block> blocks, const std::optional<Benchmark>& benchmark,
                  Reading& reading) {
  if (!reading.tables.empty() || std::ranges::any_of(blocks, is_table)) {
    std::erase_if(blocks, [](const Block& block) { return !is_table(block); });
  }
  if (blocks.empty()) return;
  const Location& first = blocks.front().heading.table.where;
  if (!benchmark && reading.tables.empty()) reading::refuse_untitled(first);
  // If the benchmark has a titled table here, then the untitled ones are of something else.
  if (!benchmark ||
      std::ranges::count(reading.tables, benchmark->name(), &MeasuredTable::benchmark) > 0) {
    reading.notices.push_back(first.text() + ": passing over a table that has no title");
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
  if (!table.ranks && std::ranges::count(two_rank_programs, table.benchmark) > 0) table.ranks = 2;
  if (!table.job) return;
  if (!table.ranks) table.ranks = table.job->ranks;
  if (table.job_ranks() != table.job->ranks) table.job.reset();
}

/// Without the escape sequences that colour a terminal or a CI log.
std::string uncoloured(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\033[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    const std::size_t last = text.find_first_not_of("0123456789;", at + 2);
    text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
  }
  return plain.append(text);
}

}  // namespace

Reading read_output(std::string_view output, const std::string& file,
                    const std::optional<Benchmark>& untitled) {
  const std::string text = uncoloured(output);
  reading::Log log = reading::scan_log(text, file);
  Reading result{.notices = std::move(log.notices)};
  std::vector<Block> unnamed;
  for (Block& block : log.blocks) {
    if (auto table = self_described(block)) {
      result.tables.push_back(std::move(*table));
    } else {
      unnamed.push_back(std::move(block));
    }
  }
  // A log that has NetPIPE's file as well as its progress has the same run twice.
  if (std::ranges::count(result.tables, "netpipe", &MeasuredTable::benchmark) == 0) {
    result.tables.insert(result.tables.end(), log.netpipe_runs.begin(), log.netpipe_runs.end());
  }

  if (auto sheet = result.tables.empty() ? reading::read_csv(text, file, untitled) : std::nullopt) {
    result = std::move(*sheet);
  } else {
    add_untitled(std::move(unnamed), untitled, result);
  }
  if (result.tables.empty()) {
    throw InputError({file},
                     "found no table of figures; expected the output of an OSU, IMB or "
                     "NetPIPE benchmark, or CSV with a 'size' column");
  }
  std::ranges::stable_sort(result.tables, {}, [](const auto& table) { return table.where.line; });
  for (MeasuredTable& table : result.tables) complete(table);
  return result;
}

Reading read_file(const std::string& path, const Location& named_at,
                  const std::optional<Benchmark>& untitled) {
  return read_output(read_text(path, named_at), input_name(path), untitled);
}

}  // namespace weft
