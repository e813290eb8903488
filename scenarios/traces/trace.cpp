#include "scenarios/traces/trace.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "input/file_guard.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "scenarios/traces/consistency.hpp"
#include "scenarios/traces/lines.hpp"

namespace weft {

extern const TraceFormat recording_format, time_independent_format, goal_format;

namespace {

namespace fs = std::filesystem;

/// Where two recognise a file, the later has it.
constexpr std::array trace_formats{&recording_format, &time_independent_format, &goal_format};

/// Null if `path` is no trace.
const TraceFormat* format_of(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return &recording_format;
  const std::string extension = lowercase(path.extension().string());
  if (!fs::is_regular_file(path, ignored) || extension == ".yaml" || extension == ".yml")
    return nullptr;
  for (const TraceFormat* format : trace_formats) {
    if (extension == format->extension) return format;
  }
  const TraceFormat* found = nullptr;
  for (const TraceFormat* format : trace_formats) {
    Lines lines(path);
    if (format->recognises != nullptr && lines.next() && format->recognises(lines)) found = format;
  }
  return found;
}

std::unique_ptr<Trace> open_trace(const std::string& path, const Location& named_at) {
  if (const TraceFormat* format = format_of(path)) return format->read(path, named_at);
  std::vector<std::string_view> names;
  names.reserve(trace_formats.size());
  for (const TraceFormat* format : trace_formats) names.push_back(format->name);
  throw InputError(named_at,
                   fmt::format("there is no trace at '{}'; name {}", path, either_of(names)));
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
  return format_of(path) != nullptr;
}

CheckedTrace load_trace(const std::string& path, const Location& named_at) {
  std::unique_ptr<Trace> trace = open_trace(path, named_at);
  note_input(path);
  for (int rank = 0; rank < trace->ranks(); ++rank) note_input(trace->file(rank));
  TraceSummary summary = check_trace(*trace);
  return {std::move(trace), std::move(summary)};
}

}  // namespace weft
