#pragma once

#include <cstdint>
#include <vector>

#include "models/mpi/job_report.hpp"
#include "models/node/placement.hpp"
#include "models/transports/fault.hpp"

namespace weft {

struct ClusterParams;
class Engine;
class JobObserver;
class LinkObserver;

struct JobOptions {
  std::uint64_t seed = 1;
  std::vector<Fault> faults;
  /// Makes every standard-mode send of the program wait for its receive, as MPI allows. A program
  /// that then hangs relies on buffering.
  bool unbuffered = false;
  JobObserver* observer = nullptr;
  LinkObserver* links = nullptr;
  const Engine* engine = nullptr;  // null for the native one
};

/// Runs `workload` until it ends or can go no further. Touches no global state and no file.
JobReport run_job(const ClusterParams& cluster, const JobShape& shape, Workload& workload,
                  const JobOptions& options);

}  // namespace weft
