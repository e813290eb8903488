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

/// A large run's workload on the first few nodes of the same cluster.
struct SmallerJob {
  TrialOutcome outcome;          // pending if there is none
  TrialOutcome with_slow_cable;  // the first node's
};

/// One workload on one cluster.
struct WorkloadRun {
  TrialOutcome outcome;
  /// Only if the cluster has been examined.
  std::vector<TrialOutcome> samples;
  std::vector<TrialOutcome> with_slow_cable;  // for each of the offer's `slow_cables`
  /// Too costly to repeat, so that it has neither of those, but may have a smaller job.
  bool is_large = false;
  SmallerJob smaller;

  [[nodiscard]] bool has_smaller_job() const { return smaller.outcome.ok(); }
  /// The run whose limits hold for this one: itself, or for a large one a smaller job that
  /// communicates for about as long. Null if there is none.
  [[nodiscard]] const TrialOutcome* explained() const;
  /// Of all its time, and of its communication; nothing if that is not worked out.
  [[nodiscard]] std::optional<ResourceKind> limit() const;
  [[nodiscard]] std::optional<Bottleneck> network_limit() const;
};

/// What the worst single slow cable does.
struct SlowCableCost {
  CableKind cable = CableKind::of_node;
  double extra_time = 0;   // relative
  bool from_load = false;  // on the busiest cable, in place of a run
};

/// A design at one size: a cluster that could be ordered, and how the workloads run on it.
struct Offer {
  const Study* study = nullptr;
  Design design;
  int nodes = 0;
  Platform platform;
  Bill bill;
  std::optional<double> price;
  std::optional<double> cost;  // with its electricity, and what all rankings go by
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
  [[nodiscard]] bool has_large_run() const;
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
  /// If `thorough`, no run counts as large.
  Offers(const Study& study, TrialQueue& queue, bool thorough)
      : study_(study), queue_(queue), thorough_(thorough) {}

  /// With one run of each workload. Null if it cannot be wired; a workload may also refuse it.
  const Offer* timed(const Design& design, int nodes);
  /// With its bottlenecks, samples and slow cables too. Any refusal is an error.
  const Offer& examined(const Design& design, int nodes);

 private:
  Offer& made(const Design& design, int nodes);
  [[nodiscard]] Trial trial_of(const Offer& offer, std::size_t workload, int nodes) const;
  [[nodiscard]] std::optional<Trial> smaller_than(const Trial& large, const Offer& offer,
                                                  std::size_t workload) const;
  void add_variant(Trial trial, const Platform& platform, TrialOutcome& outcome);
  void add_samples(Trial trial, const std::vector<Platform>& platforms,
                   std::vector<TrialOutcome>& outcomes);

  const Study& study_;
  TrialQueue& queue_;
  bool thorough_;
  std::map<std::tuple<const Candidate*, int, int>, Offer> offers_;
};

/// Of those that finish, the fastest; of equals, the cheapest. Null if there is none.
const Offer* fastest_of(const std::vector<const Offer*>& offers);

}  // namespace weft
