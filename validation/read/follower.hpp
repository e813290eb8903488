#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "validation/read/cells.hpp"
#include "validation/read/measured_table.hpp"

namespace weft::reading {

/// Reads, line by line, a tool whose output is more than a title over sizes and figures.
class Follower {
 public:
  Follower() = default;
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;
  virtual ~Follower() = default;

  /// Whether the line is one of the tool's headings or rows, which no other reader is then shown.
  virtual bool take(std::string_view line, const Location& where) = 0;
  /// Another program's output begins, or the log ends.
  virtual void stop() = 0;
};

/// A command line as a log echoes it or a person pastes it, from the program's name on.
class CommandLine {
 public:
  CommandLine() = default;
  /// If the line names just one program for which `is_wanted` holds.
  static std::optional<CommandLine> in(std::string_view line, bool (*is_wanted)(std::string_view));

  [[nodiscard]] std::string_view program() const { return program_; }
  /// `flags` are the spellings of one option: "-s --size".
  [[nodiscard]] bool has(std::string_view flags) const { return find(flags).has_value(); }
  /// Of "-s 8", "-s8" or "--size=8"; empty if it is not there.
  [[nodiscard]] std::string_view value(std::string_view flags) const {
    return find(flags).value_or("");
  }
  /// Whether the peer is the host itself.
  [[nodiscard]] bool is_loopback() const;

 private:
  [[nodiscard]] std::optional<std::string_view> find(std::string_view flags) const;

  std::string_view program_;
  Words arguments_;
};

/// What perftest and UCX call a megabyte, in those of 10^6 bytes.
inline constexpr double binary_megabyte = 1.048576;

/// The runs of text between `separators`. A tool's table may have been given Markdown's bars.
Words words_of(std::string_view line, std::string_view separators = " \t|");
/// The word after "`name` :" in a banner or in JSON, or nothing. `name` is in lower case.
std::string_view field(std::string_view line, std::string_view name);

/// A table, still without points, of a tool's two processes.
MeasuredTable pair_table(std::string benchmark, std::string unit, const Location& where,
                         bool on_one_node);
/// `caveat` ends a sentence that starts with the benchmark's name.
void add_caveat(MeasuredTable& table, std::string_view caveat);

}  // namespace weft::reading
