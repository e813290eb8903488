#include "analysis/study/uncertainty.hpp"

#include <algorithm>
#include <cmath>

#include "models/cluster_params.hpp"
#include "scenarios/ranges/error_model.hpp"

namespace weft {
namespace {

/// Four normal figures in five lie within so many standard deviations.
constexpr double four_in_five = 1.2816;
/// Repeated runs on a real machine differ by about as much.
constexpr double least_margin = 0.01;
/// Nine in ten jobs that only communicate take as long in trains as in single packets, to within
/// this (tests/models/physics/agreement_test.cpp).
constexpr double gap_to_packets = 0.05;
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

/// Of those that are numbers; 0 if none is.
double root_mean_square(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  double sum = 0;
  for (const double value : values) sum += value * value;
  return values.empty() ? 0 : std::sqrt(sum / static_cast<double>(values.size()));
}

/// The most that repeats can take from `leader`'s lead.
double safe_lead(const Offer& leader, const Offer& other) {
  double worst = 0;
  for (const Repeats kind : {Repeats::samples, Repeats::draws}) {
    for (const double loss : lost_leads(leader, other, kind)) worst = std::fmax(worst, loss);
  }
  return worst + std::log(safe_factor);
}

/// The samples have seeds of their own, so the draws' spread is a part of theirs. It counts for one
/// deviation only, since luck evens out over a cluster's jobs.
double loss_in_samples(const Offer& leader, const Offer& other) {
  const double seeds = spread_by_seed(leader, other);
  const double both = root_mean_square(lost_leads(leader, other, Repeats::samples));
  const double costs = std::sqrt(std::max(0.0, both * both - seeds * seeds));
  return std::min(std::hypot(four_in_five * costs, seeds), safe_lead(leader, other));
}

/// Trains may favour one of two like fabrics, and no pair of the record differs in its wiring.
double gap_of_trains(const Offer& offer, const Prediction& side) {
  const bool moves_trains = offer.platform.params().fabric.granularity == Granularity::train;
  if (!moves_trains || side.run.network == 0) return 0;
  return std::log1p(gap_to_packets * ratio(side.communication(), side.time));
}

/// What `leader` may lose by the model's error and by the seed. The workloads meet the same
/// clusters, so their errors are not taken to even out.
double loss_by_model(const Offer& leader, const Offer& other,
                     const std::function<void(const Offer&, Calibrated&)>& measure) {
  double loss = 0;
  for (std::size_t w = 0; w < leader.runs.size(); ++w) {
    Prediction one = prediction_of(leader, w);
    Prediction another = prediction_of(other, w);
    if (measure) {
      measure(leader, one.run.calibrated);
      measure(other, another.run.calibrated);
    }
    const double trains = one.time == another.time
                              ? 0
                              : std::max(gap_of_trains(leader, one), gap_of_trains(other, another));
    loss += leader.study->workloads[w].weight * std::max(ratio_error(one, another), trains);
  }
  return std::hypot(loss, std::min(spread_by_seed(leader, other), safe_lead(leader, other)));
}

/// The record holds the errors of uncertain costs too, so the two are not added.
double loss_of_lead(const Offer& leader, const Offer& other) {
  if (&leader == &other) return 0;
  return std::max(loss_by_model(leader, other, {}), loss_in_samples(leader, other));
}

}  // namespace

Prediction prediction_of(const Offer& offer, std::size_t workload) {
  const TrialOutcome& outcome = offer.runs[workload].outcome;
  Prediction prediction{*outcome.circumstances, outcome.time, outcome.bytes};
  Time& computing = prediction.run.computing;
  if (offer.examined && !offer.runs[workload].is_large)
    computing = std::max(computing, outcome.time.scaled(1 - outcome.communicating));
  return prediction;
}

std::optional<Range> range_of_time(const Offer& offer, std::size_t workload) {
  const WorkloadRun& run = offer.runs[workload];
  if (!run.outcome.ok()) return std::nullopt;
  const auto [circumstances, time, bytes] = prediction_of(offer, workload);
  const Range model =
      time_range(circumstances, time, communication_factors(circumstances, time, bytes));
  const double seconds = time.in_seconds();
  double least = model.low;
  const auto spread = [&](Repeats kind) {
    std::vector<double> changes(repeat_count(run, kind));
    for (std::size_t k = 0; k < changes.size(); ++k) {
      const double relative = relative_time(run, kind, k);
      changes[k] = relative - 1;
      least = std::fmin(least, relative * (kind == Repeats::draws ? model.low : seconds));
    }
    return four_in_five * seconds * root_mean_square(std::move(changes));
  };
  const double seeds = spread(Repeats::draws);
  const double samples = spread(Repeats::samples);
  const auto reach = [&](double end) {
    return std::max(std::hypot(end - seconds, seeds), samples);
  };
  return Range{std::max(least, seconds - reach(model.low)), seconds + reach(model.high)};
}

std::optional<Range> range_of_speed(const Offer& offer, const Offer& other) {
  if (!offer.finishes() || !other.finishes()) return std::nullopt;
  const double lead = offer.log_speed() - other.log_speed();
  // NOLINTNEXTLINE(readability-suspicious-call-argument): what the other may lose, this one gains
  const double gain = loss_of_lead(other, offer);
  return Range{std::exp(lead - loss_of_lead(offer, other)), std::exp(lead + gain)};
}

double deviation_of(const Range& range) {
  return (range.high - range.low) / (2 * four_in_five);
}

double spread_by_seed(const Offer& offer, const Offer& other) {
  return root_mean_square(lost_leads(offer, other, Repeats::draws));
}

double tie_margin(const Offer& leader, const Offer& other) {
  if (leader.fit.failed || other.fit.failed) return HUGE_VAL;
  if (!leader.finishes() || !other.finishes()) return least_margin;
  return std::max(least_margin, loss_of_lead(leader, other));
}

double margin_after(const Offer& leader, const Offer& other,
                    const std::function<void(const Offer&, Calibrated&)>& measure) {
  return std::max(least_margin, loss_by_model(leader, other, measure));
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
