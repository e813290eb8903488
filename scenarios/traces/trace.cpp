#include "scenarios/traces/trace.hpp"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "input/file_guard.hpp"
#include "input/text.hpp"
#include "scenarios/traces/consistency.hpp"
#include "scenarios/traces/lines.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

enum class TraceFormat : std::uint8_t { none, recording, time_independent, goal };

TraceFormat format_by_first_line(const fs::path& path) {
  Lines lines(path);
  if (!lines.next()) return TraceFormat::none;
  const std::string_view line = lines.rest();
  if (line.starts_with("//") || line.starts_with("/*") || lines.accept("num_ranks")) {
    return TraceFormat::goal;
  }
  if (line.find(':') != std::string_view::npos) return TraceFormat::none;
  // A rank and a verb; a row of benchmark output has two numbers.
  const auto words = split_words(line);
  const bool is_action = words.size() > 1 &&
                         std::isdigit(static_cast<unsigned char>(words[0][0])) != 0 &&
                         std::isalpha(static_cast<unsigned char>(words[1][0])) != 0;
  std::error_code ignored;
  const bool is_index = fs::is_regular_file(path.parent_path() / line, ignored) ||
                        fs::is_regular_file(line, ignored) || line.find("_files/") != line.npos;
  return is_action || is_index ? TraceFormat::time_independent : TraceFormat::none;
}

TraceFormat format_of(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return TraceFormat::recording;
  const std::string extension = lowercase(path.extension().string());
  if (!fs::is_regular_file(path, ignored) || extension == ".yaml" || extension == ".yml") {
    return TraceFormat::none;
  }
  if (extension == ".goal") return TraceFormat::goal;
  if (extension == ".ti") return TraceFormat::time_independent;
  if (extension == ".calls") return TraceFormat::recording;
  return format_by_first_line(path);
}

std::unique_ptr<Trace> open_trace(const std::string& path, const Location& named_at) {
  switch (format_of(path)) {
    case TraceFormat::recording:
      if (fs::is_directory(path)) return open_recording(path);
      throw InputError(named_at, fmt::format("'{}' holds only one rank; name its folder", path));
    case TraceFormat::time_independent:
      return open_time_independent(path);
    case TraceFormat::goal:
      return open_goal(path);
    case TraceFormat::none:
      break;
  }
  throw InputError(named_at, fmt::format("there is no trace at '{}'; name a folder made by weft "
                                         "record, a SimGrid .ti file or a .goal file",
                                         path));
}

}  // namespace

Time CoreSpeed::time_for(double nanoseconds, const Lines& source) const {
  const double seconds = nanoseconds / factor / 1e9;
  if (seconds > Time::limit().in_seconds()) {
    source.refuse("the duration passes the limit of 10 days; check its units");
  }
  return Time::nanoseconds(nanoseconds / factor);
}

std::vector<std::string> CheckedTrace::files() const {
  std::vector<std::string> paths;
  for (int rank = 0; rank < trace->ranks(); ++rank) {
    std::string path = trace->file(rank);
    if (paths.empty() || paths.back() != path) paths.push_back(std::move(path));
  }
  return paths;
}

bool is_trace(const std::string& path) {
  return format_of(path) != TraceFormat::none;
}

CheckedTrace load_trace(const std::string& path, const Location& named_at) {
  std::unique_ptr<Trace> trace = open_trace(path, named_at);
  note_input(path);
  for (int rank = 0; rank < trace->ranks(); ++rank) note_input(trace->file(rank));
  TraceSummary summary = check_trace(*trace);
  return {std::move(trace), std::move(summary)};
}

}  // namespace weft
