#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/study/basis.hpp"
#include "analysis/study/design.hpp"
#include "analysis/study/trials.hpp"

namespace weft {

/// One workload on one cluster.
struct WorkloadRun {
  TrialOutcome outcome;
  /// Only if the cluster has been examined.
  std::vector<TrialOutcome> samples;
  std::vector<TrialOutcome> with_slow_cable;  // for each of the offer's `slow_cables`
};

/// What the worst single slow cable does.
struct SlowCableCost {
  CableKind cable = CableKind::of_node;
  double extra_time = 0;  // relative
};

/// A design at one size: a cluster that could be ordered, and how the workloads run on it.
struct Offer {
  const Study* study = nullptr;
  Design design;
  int nodes = 0;
  Platform platform;
  Bill bill;
  std::optional<double> price;
  std::optional<double> power;
  std::vector<WorkloadRun> runs;  // for each workload
  bool examined = false;
  // Only if it has been examined.
  FitQuality fit;
  std::vector<CableKind> slow_cables;

  /// "edr at 2:1 on 64 nodes"
  [[nodiscard]] std::string name() const;
  /// The first workload that cannot use all the nodes, such as a trace of fewer ranks.
  [[nodiscard]] std::optional<std::size_t> too_small_workload() const;
  /// Whether every workload runs to its end, and on the whole cluster.
  [[nodiscard]] bool finishes() const;
  /// Whether the study lists it, so that no search had to find it.
  [[nodiscard]] bool is_listed() const;
  [[nodiscard]] bool within_budget() const;
  [[nodiscard]] bool is_strong(std::size_t workload) const;
  /// The logarithm of the work done in a second. Work is the whole problem under strong scaling,
  /// and one rank's under weak.
  [[nodiscard]] double log_speed(std::size_t workload) const;
  /// The weighted mean over the workloads, which makes ratios independent of any baseline.
  [[nodiscard]] double log_speed() const;
  /// The weighted mean over the workloads.
  [[nodiscard]] double communicating() const;
  /// For one workload, or by default for all by their weights.
  [[nodiscard]] std::optional<SlowCableCost> slow_cable_cost(
      std::optional<std::size_t> workload = std::nullopt) const;
};

/// Makes offers, each once, and queues the trials that fill them in.
class Offers {
 public:
  Offers(const Study& study, TrialQueue& queue) : study_(study), queue_(queue) {}

  /// With one run of each workload. Null if it cannot be wired; a workload may also refuse it.
  const Offer* timed(const Design& design, int nodes);
  /// With its bottlenecks, samples and slow cables too. Any refusal is an error.
  const Offer& examined(const Design& design, int nodes);

 private:
  Offer& made(const Design& design, int nodes);
  [[nodiscard]] Trial trial_of(const Offer& offer, std::size_t workload) const;

  const Study& study_;
  TrialQueue& queue_;
  std::map<std::tuple<const Candidate*, int, int>, Offer> offers_;
};

/// Of those that finish, the fastest; of equals, the cheapest. Null if there is none.
const Offer* fastest_of(const std::vector<const Offer*>& offers);

}  // namespace weft
