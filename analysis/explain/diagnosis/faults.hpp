#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace weft {

struct Measurement;

/// One point of a measurement, as the platform would give it.
struct Observation {
  const Measurement& measurement;
  std::size_t curve = 0;
  Bytes size;
  const ProfiledRun& run;
  /// As the benchmark saw it, which for a tool beneath MPI has no library. Only to be read.
  Platform platform;

  /// The least time, in us, that launching calls on GPUs may have left this curve; else 0.
  [[nodiscard]] double launch_floor() const;
  [[nodiscard]] bool is_over_tcp() const;
  [[nodiscard]] bool is_on_gpus() const { return run.breakdown.on_gpus(); }
};

using Observations = std::vector<Observation>;

/// A hypothesis, at one severity.
struct PossibleFault {
  /// What brings it about in a run; nothing if it leaves that run alone.
  using Settings = std::function<std::vector<Setting>(const Observation&)>;

  Hypothesis hypothesis{};
  std::vector<std::string> names;  // that it is told with
  Settings settings;
  /// Its share of the hypothesis's odds.
  double weight = 1;
  /// By how much it should cut the rate of long messages, if that is plain without simulating.
  double cut = 0;
  /// If it touches only runs under MPI, or only the tools beneath it: which.
  std::optional<bool> under_mpi;

  [[nodiscard]] std::vector<Setting> settings_for(const Observation& seen) const;
};

/// Every single fault that could bear on `observations`. Those of one hypothesis stand together.
std::vector<PossibleFault> possible_faults(const Observations& observations);

}  // namespace weft
