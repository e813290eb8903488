#include "analysis/study/offer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"

namespace weft {
namespace {

/// NaN unless both finished.
double log_time_ratio(const TrialOutcome& varied, const TrialOutcome& plain) {
  return varied.ok() && plain.ok() ? std::log(ratio(varied.time, plain.time)) : NAN;
}

template <class Figure>
double mean_by_weight(const Study& study, Figure figure_of_workload) {
  double sum = 0;
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    sum += study.workloads[w].weight * figure_of_workload(w);
  }
  return sum;
}

}  // namespace

std::string Offer::name() const {
  return fmt::format("{} on {} node{}", design.name(), nodes, nodes == 1 ? "" : "s");
}

std::optional<std::size_t> Offer::too_small_workload() const {
  for (std::size_t w = 0; w < runs.size(); ++w) {
    const TrialOutcome& outcome = runs[w].outcome;
    if (!outcome.ok() || outcome.time == Time()) continue;
    // A rank left over from the pairs or the grid is a part of many a program.
    const bool mostly_busy = outcome.idle_nodes <= std::max(1, nodes / 4);
    if (outcome.nodes < nodes || !mostly_busy) return w;
  }
  return std::nullopt;
}

bool Offer::finishes() const {
  return !too_small_workload() && std::ranges::all_of(runs, [](const WorkloadRun& run) {
    return run.outcome.ok() && run.outcome.time > Time();
  });
}

bool Offer::is_listed() const {
  return design.oversubscription == 0 && std::ranges::count(design.candidate->sizes, nodes) > 0;
}

bool Offer::within_budget() const {
  return !study->budget || price.value_or(0) <= study->budget.value_or(0);
}

bool Offer::is_strong(std::size_t workload) const {
  const std::string& own = runs[workload].outcome.scaling;
  if (own == "strong" || own == "weak") return own == "strong";
  return study->workloads[workload].strong.value_or(false);
}

double Offer::log_speed(std::size_t workload) const {
  const TrialOutcome& outcome = runs[workload].outcome;
  return std::log((is_strong(workload) ? 1 : outcome.ranks) / outcome.time.in_seconds());
}

double Offer::log_speed() const {
  return mean_by_weight(*study, [&](std::size_t w) { return log_speed(w); });
}

double Offer::communicating() const {
  return mean_by_weight(*study, [&](std::size_t w) { return runs[w].outcome.communicating; });
}

std::optional<SlowCableCost> Offer::slow_cable_cost(std::optional<std::size_t> workload) const {
  std::optional<SlowCableCost> worst;
  for (std::size_t cable = 0; cable < slow_cables.size(); ++cable) {
    const auto slowdown = [&](std::size_t w) {
      return log_time_ratio(runs[w].with_slow_cable[cable], runs[w].outcome);
    };
    const double extra =
        std::expm1(workload ? slowdown(*workload) : mean_by_weight(*study, slowdown));
    if (std::isfinite(extra) && (!worst || extra > worst->extra_time)) {
      worst = {slow_cables[cable], extra};
    }
  }
  return worst;
}

Offer& Offers::made(const Design& design, int nodes) {
  const std::tuple key(design.candidate, design.oversubscription, nodes);
  if (const auto found = offers_.find(key); found != offers_.end()) return found->second;
  Offer offer{
      .study = &study_, .design = design, .nodes = nodes, .platform = design.platform(nodes)};
  offer.bill = bill_of(offer.platform);
  offer.price = offer.bill.total(design.candidate->prices);
  offer.power = offer.bill.total(design.candidate->power);
  return offers_.emplace(key, std::move(offer)).first->second;
}

Trial Offers::trial_of(const Offer& offer, std::size_t workload) const {
  return {.platform = offer.platform,
          .scenario = study_.workloads[workload].scenario,
          .point = point_of(study_, *offer.design.candidate, workload, offer.nodes),
          .cost = static_cast<double>(offer.nodes)};
}

const Offer* Offers::timed(const Design& design, int nodes) {
  Offer* offer = nullptr;
  try {
    offer = &made(design, nodes);
  } catch (const InputError&) {
    return nullptr;
  }
  if (!offer->runs.empty()) return offer;
  offer->runs.resize(study_.workloads.size());
  for (std::size_t w = 0; w < offer->runs.size(); ++w) {
    Trial trial = trial_of(*offer, w);
    trial.outcome = &offer->runs[w].outcome;
    queue_.add(std::move(trial));
  }
  return offer;
}

const Offer& Offers::examined(const Design& design, int nodes) {
  Offer& offer = [&]() -> Offer& {
    try {
      return made(design, nodes);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} (in the candidate {} on {} nodes)", error.what(),
                                   in_quotes(design.name()), nodes));
    }
  }();
  if (offer.examined) return offer;
  offer.examined = true;
  offer.fit = fit_quality_of(offer.platform);
  offer.runs.resize(study_.workloads.size());
  const std::vector<Platform> samples =
      sample_platforms(offer.platform, study_.samples, study_.catalogue_uncertainty);
  const std::vector<SlowCable> cables = slow_cables(offer.platform);
  for (const SlowCable& slow : cables) offer.slow_cables.push_back(slow.cable);

  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    WorkloadRun& run = offer.runs[w];
    const Trial plain = trial_of(offer, w);
    Trial first = plain;
    first.label =
        fmt::format("the workload {}, for {}", in_quotes(study_.workloads[w].name), offer.name());
    first.explained = true;
    first.cost *= 2;
    first.outcome = &run.outcome;
    queue_.add(std::move(first));

    const auto vary = [&](const Platform& platform, std::uint64_t seed_offset,
                          TrialOutcome& outcome) {
      Trial trial = plain;
      trial.platform = platform;
      trial.seed_offset = seed_offset;
      trial.outcome = &outcome;
      queue_.add(std::move(trial));
    };
    run.samples.resize(samples.size());
    for (std::size_t k = 0; k < samples.size(); ++k) vary(samples[k], k + 1, run.samples[k]);
    run.with_slow_cable.resize(cables.size());
    for (std::size_t k = 0; k < cables.size(); ++k)
      vary(cables[k].platform, 0, run.with_slow_cable[k]);
  }
  return offer;
}

const Offer* fastest_of(const std::vector<const Offer*>& offers) {
  const auto merit = [](const Offer* offer) {
    return std::pair(offer->log_speed(), -offer->price.value_or(0));
  };
  const Offer* best = nullptr;
  for (const Offer* offer : offers) {
    if (offer->finishes() && (best == nullptr || merit(offer) > merit(best))) best = offer;
  }
  return best;
}

}  // namespace weft
