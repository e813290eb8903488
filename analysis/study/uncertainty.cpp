#include "analysis/study/uncertainty.hpp"

#include <algorithm>
#include <cmath>

#include "models/cluster_params.hpp"

namespace weft {
namespace {

/// Repeated runs on a real machine differ by about as much.
constexpr double least_margin = 0.01;
/// Nine in ten jobs that only communicate take as long in trains as in single packets, to within
/// this (tests/models/physics/agreement_test.cpp).
constexpr double gap_to_packets = 0.04;
/// A lead of this factor in every run stands, however far timeouts scatter the slower cluster.
constexpr double safe_factor = 1.5;

/// The two sets of repeats that a workload's time is held against.
enum class Repeats : std::uint8_t { samples, draws };

std::size_t repeat_count(const WorkloadRun& run, Repeats kind) {
  return kind == Repeats::samples ? run.samples.size() : run.outcome.draws.size();
}

/// The `k`th repeat's time over the run's own; NaN if it did not end. A run that needed fewer seeds
/// than another goes through them again.
double relative_time(const WorkloadRun& run, Repeats kind, std::size_t k) {
  const std::size_t count = repeat_count(run, kind);
  if (count == 0) return 1;
  if (kind == Repeats::draws) return ratio(run.outcome.draws[k % count], run.outcome.time);
  return run.samples[k].ok() ? ratio(run.samples[k].time, run.outcome.time) : NAN;
}

/// In each repeat, how much of its lead over `other` `offer` loses, as the logarithm of a ratio.
std::vector<double> lost_leads(const Offer& offer, const Offer& other, Repeats kind) {
  std::size_t count = 0;
  for (const Offer* one : {&offer, &other}) {
    for (const WorkloadRun& run : one->runs) count = std::max(count, repeat_count(run, kind));
  }
  std::vector<double> losses(count);
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t w = 0; w < offer.runs.size(); ++w) {
      losses[k] +=
          offer.study->workloads[w].weight *
          std::log(relative_time(offer.runs[w], kind, k) / relative_time(other.runs[w], kind, k));
    }
  }
  return losses;
}

/// Of those that are numbers.
std::optional<double> root_mean_square(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return std::nullopt;
  double sum = 0;
  for (const double value : values) sum += value * value;
  return std::sqrt(sum / static_cast<double>(values.size()));
}

/// The covariance says how well the fit placed its values, and not how well it matched its data.
/// That error is taken to fall on all that is not computing, and not to cancel between clusters.
double fit_error_of(const Offer& offer, const Offer& other) {
  return std::max(offer.fit.median_error * offer.communicating(),
                  other.fit.median_error * other.communicating());
}

/// Trains may favour one fabric and not the other.
double train_error_of(const Offer& offer) {
  const bool moves_trains = offer.platform.params().fabric.granularity == Granularity::train;
  return moves_trains ? gap_to_packets * offer.communicating() : 0;
}

std::optional<double> at_least(double floor, std::optional<double> deviation) {
  return floor > 0 ? std::max(floor, deviation.value_or(0)) : deviation;
}

/// The samples have seeds of their own, so the draws' spread is a part of theirs, and not added.
std::optional<double> spread_of_lead(const Offer& offer, const Offer& other) {
  return std::max(root_mean_square(lost_leads(offer, other, Repeats::samples)),
                  root_mean_square(lost_leads(offer, other, Repeats::draws)));
}

/// What is known of a large run's spread, relative to its time.
struct CarriedSpread {
  /// One standard deviation, of the communication that its smaller job has too.
  double sampled = 0;
  /// The most that assumed costs could move the rest, were all to move the same way.
  double bounded = 0;

  [[nodiscard]] double deviation() const { return sampled + bounded; }
  [[nodiscard]] double reach() const { return 2 * sampled + bounded; }
};

CarriedSpread carried_spread(const Offer& offer, std::size_t workload) {
  const WorkloadRun& run = offer.runs[workload];
  if (!run.is_large || !run.outcome.ok() || run.outcome.time == Time() || offer.study->samples == 0)
    return {};
  const double whole = run.outcome.seconds_communicating();
  const double seconds = run.outcome.time.in_seconds();
  const TrialOutcome& smaller = run.smaller.outcome;
  std::vector<double> changes;
  for (const TrialOutcome& sample : run.smaller.samples) {
    if (sample.ok() && smaller.ok())
      changes.push_back(sample.time.in_seconds() - smaller.time.in_seconds());
  }
  const double shared = changes.empty() ? 0 : std::min(whole, smaller.seconds_communicating());
  return {root_mean_square(std::move(changes)).value_or(0) / seconds,
          offer.study->catalogue_uncertainty * (whole - shared) / seconds};
}

/// Two clusters that a smaller job shows moving alike may meet different limits at full size, so
/// none of this is taken to cancel between them.
double carried_between(const Offer& one, const Offer& other,
                       double (CarriedSpread::*figure)() const) {
  const auto over_workloads = [&](const Offer& offer) {
    double sum = 0;
    for (std::size_t w = 0; w < offer.runs.size(); ++w)
      sum += offer.study->workloads[w].weight * (carried_spread(offer, w).*figure)();
    return sum;
  };
  return &one == &other ? 0 : std::hypot(over_workloads(one), over_workloads(other));
}

}  // namespace

std::optional<double> time_uncertainty(const Offer& offer, std::size_t workload) {
  const WorkloadRun& run = offer.runs[workload];
  if (!run.outcome.ok()) return std::nullopt;
  const auto spread = [&](Repeats kind) {
    std::vector<double> changes(repeat_count(run, kind));
    for (std::size_t k = 0; k < changes.size(); ++k) changes[k] = relative_time(run, kind, k) - 1;
    return root_mean_square(std::move(changes));
  };
  return at_least(std::max(offer.fit.median_error * run.outcome.communicating,
                           carried_spread(offer, workload).deviation()),
                  std::max(spread(Repeats::samples), spread(Repeats::draws)));
}

std::optional<double> speed_uncertainty(const Offer& offer, const Offer& other) {
  if (!offer.finishes() || !other.finishes()) return std::nullopt;
  const std::optional<double> repeated = spread_of_lead(offer, other);
  const double carried = carried_between(offer, other, &CarriedSpread::deviation);
  return at_least(&offer == &other ? 0 : fit_error_of(offer, other),
                  carried > 0 ? repeated.value_or(0) + carried : repeated);
}

double spread_by_seed(const Offer& offer, const Offer& other) {
  return root_mean_square(lost_leads(offer, other, Repeats::draws)).value_or(0);
}

double tie_margin(const Offer& leader, const Offer& other) {
  if (leader.fit.failed || other.fit.failed) return HUGE_VAL;
  if (!leader.finishes() || !other.finishes()) return least_margin;
  double worst = 0;
  for (const Repeats kind : {Repeats::samples, Repeats::draws}) {
    for (const double loss : lost_leads(leader, other, kind)) worst = std::fmax(worst, loss);
  }
  // Two deviations of the costs, but one of the seeds, whose luck evens out over a cluster's jobs.
  const double both = spread_of_lead(leader, other).value_or(0);
  const double seeds = spread_by_seed(leader, other);
  const double by_repeats =
      std::min(std::sqrt(4 * both * both - 3 * seeds * seeds), worst + std::log(safe_factor)) +
      std::log1p(carried_between(leader, other, &CarriedSpread::reach));
  // Without samples, all the communication of either may be off as one assumed cost may.
  const Study& study = *leader.study;
  const double unsampled =
      study.samples > 0
          ? 0
          : study.catalogue_uncertainty * std::max(leader.communicating(), other.communicating());
  const double by_errors = std::log1p(std::max(
      {unsampled, 2 * fit_error_of(leader, other), train_error_of(leader), train_error_of(other)}));
  return std::max(least_margin, std::max(by_repeats, by_errors));
}

bool is_tie(double lead, const Offer& one, const Offer& other) {
  const auto [leader, second] = lead >= 0 ? std::pair(&one, &other) : std::pair(&other, &one);
  return std::abs(lead) <= tie_margin(*leader, *second);
}

bool is_tie_in_speed(const Offer& one, const Offer& other) {
  return is_tie(one.log_speed() - other.log_speed(), one, other);
}

bool is_nearly_as_fast(const Offer& one, const Offer& other) {
  return one.log_speed() > other.log_speed() - least_margin;
}

}  // namespace weft
