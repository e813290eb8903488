// IPM's banner is lines that start with '#', among the job's own output.

#include <algorithm>

#include "analysis/profile/profilers.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The words after the '#', which a launcher may have put a rank's number before.
std::vector<std::string_view> banner_words(std::string_view text) {
  const std::size_t mark = text.find('#');
  if (mark == std::string::npos) return {};
  std::vector<std::string_view> words = split_words(text.substr(mark + 1));
  std::erase(words, ":");
  return words;
}

}  // namespace

void read_ipm(const ReportLines& lines, Profile& profile) {
  std::optional<double> longest;
  std::optional<double> share;
  std::optional<double> least_in_mpi;
  for (const ReportLine& line : lines) {
    const std::vector<std::string_view> words = banner_words(line.text);
    if (words.empty()) continue;
    const auto after = [&](const char* label) {
      const auto found =
          std::ranges::find_if(words, [&](auto word) { return same_word(word, label); });
      return found == words.end() || found + 1 == words.end() ? std::string_view() : found[1];
    };
    const std::string first = lowercase(words[0]);
    // A total, a mean, the least and the most.
    const bool is_spread =
        words.size() == 5 && std::all_of(words.begin() + 1, words.end(), is_figure);
    if (first == "mpi_tasks") {
      profile.ranks = line.rank_count(after("mpi_tasks"));
      if (!after("on").empty()) profile.nodes = line.rank_count(after("on"));
    } else if (first.starts_with("mpi_")) {
      if (words.size() < 3)
        throw InputError(line.where,
                         "expected a call, its time and its count; the report may be cut short");
      profile.calls.push_back({.name = function_name(first),
                               .count = line.figure(words[2]),
                               .seconds = line.figure(words[1])});
    } else if (!profile.calls.empty() && (first == "region" || first.starts_with('#'))) {
      break;  // what follows is of parts of the run
    } else if (is_spread && first == "wallclock" && !profile.time && profile.ranks > 0) {
      profile.time = line.figure(words[1]) / profile.ranks;
    } else if (is_spread && first == "mpi" && !profile.mpi_time && profile.ranks > 0) {
      profile.mpi_time = line.figure(words[1]) / profile.ranks;
      least_in_mpi = line.figure(words[3]);
    }
    if (!longest && !after("wallclock").empty()) longest = line.figure(after("wallclock"));
    if (!share && !after("%comm").empty()) share = line.figure(after("%comm")) / 100;
  }
  if (!profile.time) profile.time = longest;
  if (!profile.mpi_time && profile.time && share) profile.mpi_time = *profile.time * *share;
  // The rank that waits least is the one that the others wait for.
  if (least_in_mpi && profile.time > profile.mpi_time)
    profile.imbalance =
        std::max(0.0, (*profile.mpi_time - *least_in_mpi) / (*profile.time - *profile.mpi_time));
  if (profile.calls.empty())
    profile.notices.emplace_back("this banner lists no calls; run with IPM_REPORT=full");
}

}  // namespace weft
