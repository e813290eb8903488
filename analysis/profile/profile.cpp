#include "analysis/profile/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/profile/profilers.hpp"
#include "input/files.hpp"
#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

struct Profiler {
  const char* name;
  /// In lower case and without spaces: what its report's first line holds.
  std::string_view mark;
  void (*read)(const ReportLines&, Profile&);
};

constexpr std::array profilers{Profiler{"mpiP", "@mpip\n", read_mpip},
                               Profiler{"IPM", "##ipmv", read_ipm},
                               Profiler{"CrayPat", "craypat/x:", read_craypat}};

const Profiler* profiler_starting(std::string_view line) {
  std::string text = lowercase(line) + '\n';
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  const auto* found = std::ranges::find_if(
      profilers, [&](const Profiler& one) { return text.find(one.mark) != std::string::npos; });
  return found != profilers.end() ? found : nullptr;
}

std::optional<double> parse_figure(std::string_view word) {
  std::string digits(word);
  // A comma that is not followed by three digits is no separator of thousands.
  for (std::size_t comma = 0; (comma = digits.find(',')) != std::string::npos;
       digits.erase(comma, 1)) {
    if (std::min(digits.find_first_not_of("0123456789", comma + 1), digits.size()) != comma + 4)
      return {};
  }
  double value = 0;
  return read_whole(digits, value) && value >= 0 && value < 1e18 ? std::optional(value)
                                                                 : std::nullopt;
}

void check_sense(Profile& profile, const Location& where) {
  if (profile.ranks == 0 || !profile.time || !profile.mpi_time) {
    throw InputError(
        where,
        fmt::format(
            "this report of {} does not give its {}; give the whole report", profile.tool,
            profile.time ? profile.ranks == 0 ? "number of ranks" : "time in MPI" : "run's time"));
  }
  if (*profile.mpi_time > *profile.time * 1.01)
    throw InputError(
        where,
        "this report has more time in MPI than in the whole run; check that it was not edited");
  double listed = 0;
  for (const Profile::Calls& calls : profile.calls) listed += calls.seconds.value_or(0);
  const double share = listed / std::max(1e-30, *profile.mpi_time * profile.ranks);
  if (share < 0.95 && !profile.calls.empty())
    profile.notices.push_back(
        fmt::format("the calls that it lists hold only {:.0f}% of the time in MPI", 100 * share));
}

}  // namespace

double ReportLine::figure(std::string_view word) const {
  if (const auto value = parse_figure(word)) return *value;
  throw InputError(
      where,
      fmt::format(
          "expected a number such as 1,234.5, not {}; give the report as the profiler wrote it",
          in_quotes(word)));
}

int ReportLine::rank_count(std::string_view word) const {
  const double count = figure(word);
  if (count >= 1 && count <= rank_limit && count == std::floor(count))
    return static_cast<int>(count);
  throw InputError(where, fmt::format("{} is no number of ranks from 1 to {}", in_quotes(word),
                                      with_commas(rank_limit)));
}

bool is_figure(std::string_view word) {
  return parse_figure(word).has_value();
}

std::string function_name(std::string_view word) {
  std::string name = lowercase(word);
  if (name.starts_with("mpi_")) name.erase(0, 4);
  while (name.ends_with('_')) name.pop_back();
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z')
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return "MPI_" + name;
}

bool is_profilers_report(const std::string& path) {
  return path == standard_input || (is_file(path) && !is_trace(path));
}

Profile read_profile(const std::string& path) {
  Profile profile{.path = input_name(path)};
  if (!is_profilers_report(path)) {
    read_trace_profile(profile);
    return profile;
  }
  const std::string text = with_plain_spaces(read_text(path, {}));
  const Profiler* profiler = nullptr;
  ReportLines lines;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const Location where{profile.path, ++number};
    if (const Profiler* starts = profiler_starting(line)) {
      if (profiler != nullptr)
        throw InputError(where,
                         "a second report starts here; give each run's in a file of its own");
      profiler = starts;
    }
    if (profiler != nullptr && !trim(line).empty()) lines.push_back({trim(line), where});
  }
  if (profiler == nullptr) {
    throw InputError({profile.path, 1},
                     "this is no trace, and no text report of mpiP ('@ mpiP'), IPM ('##IPMv') or "
                     "CrayPat ('CrayPat/X:'); keep the report's first line, and turn XML or .ap2 "
                     "files into text with ipm_parse -full or pat_report");
  }
  profile.tool = profiler->name;
  profiler->read(lines, profile);
  check_sense(profile, lines.front().where);
  return profile;
}

}  // namespace weft
