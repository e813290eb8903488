#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/blame.hpp"
#include "analysis/variation.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// A change to an eager limit under which a run that hung was seen to finish.
struct Workaround {
  std::string key;
  std::string native_name;  // the library's own, or ""
  Bytes present;
  Bytes needed;
};

/// The orders that were tried, at all values together.
struct TriedOrders {
  std::int64_t count = 0;
  std::int64_t searches = 0;
  std::int64_t sampled = 0;  // of the searches
  std::optional<int> most_failures;
  bool endless_loops = false;
};

struct HangCheck {
  /// The run as given.
  Result given;
  /// A run that hangs: as given if that does; else at the least value that does; else with no send
  /// buffered.
  std::optional<Result> hung;
  /// Whether `hung` is a run with no send buffered.
  bool only_unbuffered = false;
  /// What goes wrong under MPI's rules, if no run on the platform shows it.
  std::optional<Flaw> flaw;
  /// The varied value in `hung` or `flaw`, if that is not the given one.
  std::optional<std::int64_t> found_at;
  /// Of `hung` or `flaw`. Not buffering if the program still hangs once its stuck sends are
  /// buffered.
  Hazard hazard = Hazard::buffering;
  /// All are needed together; empty if raising eager limits does not end the hang.
  std::vector<Workaround> workarounds;

  TriedOrders orders;
  TriedValues values;
  /// The least value tried at which the program is not safe.
  std::optional<std::int64_t> unsafe_from;
  /// Why each value was refused that was.
  std::map<std::int64_t, std::string> refusals;
  /// Of a mismatch in `hung`: the program leaves choices open, so another order may finish.
  bool may_be_race = false;
  bool is_trace = false;
  /// Why what was found, or not found, may not hold for the program; empty if it does.
  std::string doubt;

  /// As far as it was tried; see `doubt`.
  [[nodiscard]] bool safe() const { return !hung && !flaw; }
  [[nodiscard]] Blame blame() const;
  /// The least value tried at which the program hangs on this platform.
  [[nodiscard]] std::optional<std::int64_t> hangs_from() const { return values.least_hanging(); }
};

/// Runs `point` on the platform, and searches the runs that MPI allows on any other. Does the same
/// for values of `variation`, if there is one.
HangCheck check_for_hangs(const Platform& platform, const Scenario& scenario, const Point& point,
                          const std::optional<Variation>& variation, const JobOptions& options);

/// The index of the one to show in full: that which hangs soonest, else any that hangs, else any
/// that is unsafe or in doubt, else any whose orders were only sampled.
std::size_t worst_check(const std::vector<HangCheck>& checks);

}  // namespace weft
