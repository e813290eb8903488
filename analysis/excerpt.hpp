#pragma once

#include <optional>
#include <vector>

#include "analysis/history.hpp"

namespace weft {

/// The few ranks and the short stretch of a run that a sequence chart shows: the stretch that the
/// scenario times, so after a benchmark's warm-up; else the start; and of a hang, the end.
struct Excerpt {
  History history;
  Time begin;
  Time end;
  /// Only the first so many of the history's messages are drawn.
  std::size_t messages = 0;
  /// Those of the history's lanes that are drawn, in order.
  std::vector<std::size_t> lanes;
  int threads = 1;
  bool ends_in_hang = false;
  /// Packets that are still on their way at the end are so many that they would hide the others.
  bool omits_late = false;
  bool omits_messages = false;
  /// It is of the stretch that the scenario times, not of the whole run; and only of its start.
  bool timed = false;
  bool shortened = false;
  /// How many ranks are drawn, and how many threads of each, where that is not all.
  std::optional<std::size_t> only_ranks;
  std::optional<int> only_threads;
  /// Over the whole run, of every link that carried anything; the busiest first.
  std::vector<LinkLoad> links;
};

/// Runs the point twice more: to choose the ranks and the stretch, and to record them.
Excerpt take_excerpt(const Rerun& rerun, const Result& result);

}  // namespace weft
