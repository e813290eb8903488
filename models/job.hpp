#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/mpi/job_report.hpp"
#include "models/node/placement.hpp"
#include "models/transports/fault.hpp"

namespace weft {

struct ClusterParams;
class Engine;
class JobObserver;
class LinkObserver;
class Supervisor;

/// Told the share of some work that is done, from any thread. May be empty.
using ProgressReport = std::function<void(double)>;

struct JobOptions {
  std::uint64_t seed = 1;
  std::vector<Fault> faults;
  /// Makes every standard-mode send of the program wait for its receive, as MPI allows. A program
  /// that then hangs relies on buffering.
  bool unbuffered = false;
  JobObserver* observer = nullptr;
  LinkObserver* links = nullptr;
  const Engine* engine = nullptr;    // null for the native one
  Supervisor* supervisor = nullptr;  // null for no limit on memory
  ProgressReport progress;
  /// Past this many connections, idle ones are packed to save memory. No result depends on it.
  std::int64_t roomy_connections = 1 << 20;
  /// Whether a scenario's result gets its ranges, which calibration has no time for.
  bool with_ranges = false;
};

/// Told every few thousand events how many messages have been received. May be empty, and may
/// throw.
using Pulse = std::function<void(std::int64_t received)>;

/// Runs `workload` until it ends or can go no further. Touches no global state and no file.
JobReport run_job(const ClusterParams& cluster, const JobShape& shape, Workload& workload,
                  const JobOptions& options, const Pulse& pulse = {});

}  // namespace weft
