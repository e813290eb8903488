#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "validation/read/follower.hpp"
#include "validation/read/heading.hpp"
#include "validation/read/log.hpp"

namespace weft::reading {

/// What the lines above all the tables of a run say of each of them.
struct Banner {
  Heading heading;
  std::string_view last_word;  // a long command line is wrapped
};

/// The reader of one benchmark suite's output. The scanner finds the rows among a log's noise; a
/// suite says what they are. It needs a `name`, and `read` or `follow`.
struct Suite {
  std::string_view name;  // for help and messages
  /// A new heading, if the line is one of its titles. Without this, the suite is offered every
  /// table that has no title.
  std::optional<Heading> (*recognises)(std::string_view line) = nullptr;
  /// Empty if the block is not its own.
  std::optional<MeasuredTable> (*read)(const Block& block) = nullptr;
  /// Those of its programs that use two ranks, and so need not print how many. Spaces part them.
  std::string_view two_rank_programs;

  /// Gets each line between its title and the rows.
  void (*read_heading)(std::string_view line, Heading& heading) = nullptr;
  /// Gets each line that starts with #, if one run prints many tables. Else each is a run.
  void (*read_banner)(std::string_view line, Banner& banner) = nullptr;
  /// The start of a line that begins another table under the same title.
  std::string_view next_table;
  /// A table of one point, if the line is what it prints for a size as it runs.
  std::optional<MeasuredTable> (*read_progress)(std::string_view line, const Location&) = nullptr;

  /// For a tool whose rows the scanner cannot find: a reader that adds its tables to the log.
  std::unique_ptr<Follower> (*follow)(Log& log) = nullptr;
  /// "name=value ...": what goes without saying, unless another run in the log differs.
  std::string_view usual_parameters;
};

template <class Tool>
std::unique_ptr<Follower> follow(Log& log) {
  return std::make_unique<Tool>(log);
}

/// In the order in which they are tried.
std::span<const Suite* const> suites();

/// Its titles also head tables that are pasted into a spreadsheet.
extern const Suite osu_suite;

// For rows that have lost their title. Where no heading gives a unit it is `unit` or, failing that,
// the one that the benchmark's name implies.
MeasuredTable osu_table(const Block& block, const std::string& unit = "");
MeasuredTable imb_table(const Block& block);

}  // namespace weft::reading
