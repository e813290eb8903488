#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/hang_report.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// An integer parameter, or a count of the job's shape, to be searched for the start of a hang.
struct Variation {
  std::string key;
  std::int64_t least = 0;
  /// Without one, the search goes on until runs grow too long.
  std::optional<std::int64_t> most;
  Location where;
};

/// A change to an eager limit under which a run that hung was seen to finish.
struct Workaround {
  std::string key;
  std::string native_name;  // the library's own, or ""
  Bytes present;
  Bytes needed;
};

struct HangCheck {
  /// The run as given.
  Result given;
  /// A run that hangs: as given if that does; else at `hangs_from`; else with no send buffered.
  std::optional<Result> hung;
  /// Of `hung`. Not buffering if the program still hangs once its stuck sends are buffered.
  Blame blame = Blame::buffering;
  /// Whether `hung` is a run with no send buffered.
  bool only_unbuffered = false;
  /// The least value of the variation at which the program hangs on this platform.
  std::optional<std::int64_t> hangs_from;
  /// The greatest value that was tried.
  std::optional<std::int64_t> searched_to;
  /// The varied value in `hung`, if that is not the given one.
  std::optional<std::int64_t> hung_at;
  /// All are needed together; empty if raising eager limits does not end the hang.
  std::vector<Workaround> workarounds;

  [[nodiscard]] bool safe() const { return !hung; }
};

/// Runs `point` as it is and with no send buffered, and searches `variation` if there is one.
HangCheck check_for_hangs(const Platform& platform, const Scenario& scenario, const Point& point,
                          const std::optional<Variation>& variation, const JobOptions& options);

/// The verdict, the hang and the fix, in words. `varied` is the variation's key.
std::string describe_check(const HangCheck& check, const std::string& varied);

}  // namespace weft
