#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validation/read/heading.hpp"

namespace weft::reading {

/// What a job log holds, once the noise is set aside.
struct Log {
  std::vector<Block> blocks;
  /// What benchmarks printed as they ran.
  std::vector<MeasuredTable> progress;
  /// Those of the tools that are followed line by line, and the lines that they took.
  std::vector<MeasuredTable> tables;
  std::vector<int> taken_lines;
  /// By line: the commands and sentences that bring in a run.
  std::map<int, std::string_view> introductions;
  std::vector<std::string> notices;
  /// Output that is known and cannot be used, with the cause.
  std::vector<std::pair<Location, std::string>> passed_over;
  /// What the user says that a table without a title is, if anything.
  std::string benchmark;

  /// Keeps each cause once.
  void pass_over(const Location& where, const std::string& cause);
};

/// The job whose ranks are on `hosts`, if they go in blocks or are dealt round.
Launch job_on(const Words& hosts);

/// The result refers to `text`.
Log scan_log(std::string_view text, const std::string& file, const std::string& benchmark);

}  // namespace weft::reading
