#include "analysis/study/offer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "input/text.hpp"

namespace weft {
namespace {

// A run is large if it passes both. With fewer ranks, the luck of one seed may not even out.
constexpr int many_ranks = 1024;
constexpr int many_gpus = 512;    // each has several flows
constexpr double long_run = 0.5;  // seconds, by its forecast
/// Variants of a run that is shorter than this go by its forecast.
constexpr double brief_run = 0.005;

/// A cable at a quarter of its rate takes four times as long over what it carries. A smaller job
/// shows how much of that the run waits for; without one it is taken to be all.
double log_slowdown_by_load(const WorkloadRun& run) {
  if (!run.outcome.ok()) return NAN;
  const SmallerJob& smaller = run.smaller;
  const bool is_known =
      smaller.outcome.ok() && smaller.with_slow_cable.ok() && smaller.outcome.busiest_link > Time();
  const double delay_over_load =
      is_known ? std::max(0.0, ratio(smaller.with_slow_cable.time - smaller.outcome.time,
                                     smaller.outcome.busiest_link))
               : 3;
  const double load = ratio(run.outcome.busiest_link, run.outcome.time);
  return std::log(std::max(1 + delay_over_load * load, 4 * load));
}

bool within_a_factor(double factor, double one, double other) {
  return one <= factor * other && other <= factor * one;
}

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

const TrialOutcome* WorkloadRun::explained() const {
  if (!is_large) return &outcome;
  const bool is_alike =
      has_smaller_job() && within_a_factor(1.25, outcome.seconds_communicating(),
                                           smaller.outcome.seconds_communicating());
  return is_alike ? &smaller.outcome : nullptr;
}

std::optional<ResourceKind> WorkloadRun::limit() const {
  if (!outcome.ok()) return std::nullopt;
  if (!is_large) return outcome.limit;
  if (outcome.communicating < 0.5) return ResourceKind::cpu;
  if (outcome.network_limit.share > 0) return outcome.network_limit.kind;
  return explained() != nullptr ? std::optional(explained()->limit) : std::nullopt;
}

std::optional<Bottleneck> WorkloadRun::network_limit() const {
  if (!outcome.ok() || outcome.network_limit.share > 0 || outcome.communicating == 0)
    return outcome.network_limit;
  return explained() != nullptr ? std::optional(explained()->network_limit) : std::nullopt;
}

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
  return !study->budget || cost.value_or(0) <= study->budget.value_or(0);
}

bool Offer::has_large_run() const {
  return std::ranges::any_of(runs, &WorkloadRun::is_large);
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
      return runs[w].is_large ? log_slowdown_by_load(runs[w])
                              : log_time_ratio(runs[w].with_slow_cable[cable], runs[w].outcome);
    };
    const double extra =
        std::expm1(workload ? slowdown(*workload) : mean_by_weight(*study, slowdown));
    if (std::isfinite(extra) && (!worst || extra > worst->extra_time)) {
      worst = {slow_cables[cable], extra, workload ? runs[*workload].is_large : has_large_run()};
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
  offer.cost = design.candidate->cost_of(offer.bill);
  offer.power = offer.bill.total(design.candidate->power);
  return offers_.emplace(key, std::move(offer)).first->second;
}

Trial Offers::trial_of(const Offer& offer, std::size_t workload, int nodes) const {
  Trial trial{.platform = offer.platform,
              .scenario = study_.workloads[workload].scenario,
              .point = point_of(study_, *offer.design.candidate, workload, nodes)};
  trial.forecast = forecast(trial.platform, trial.scenario, trial.point, queue_.seed());
  const int many = trial.scenario.uses_gpus() ? many_gpus : many_ranks;
  trial.is_large = !thorough_ && trial.forecast.ranks > many && trial.forecast.seconds > long_run;
  trial.one_seed = trial.is_large;
  return trial;
}

/// The most nodes that cost a small fraction of the large run. Messages of
/// another size, as under strong scaling, would meet other costs.
std::optional<Trial> Offers::smaller_than(const Trial& large, const Offer& offer,
                                          std::size_t workload) const {
  const Forecast& whole = large.forecast;
  const double affordable = std::max(long_run / 4, whole.seconds / 64);
  for (auto nodes = static_cast<int>(std::bit_floor(static_cast<unsigned>(offer.nodes - 1)));
       nodes >= 2; nodes /= 2) {
    Trial trial = trial_of(offer, workload, nodes);
    const Forecast& part = trial.forecast;
    if (part.seconds == 0 || part.seconds > affordable) continue;
    if (!within_a_factor(1.5, part.mean_size, whole.mean_size)) break;
    trial.is_large = false;
    trial.one_seed = true;
    return trial;
  }
  return std::nullopt;
}

void Offers::add_variant(Trial trial, const Platform& platform, TrialOutcome& outcome) {
  trial.platform = platform;
  // A slow cable or a smaller buffer can make an adaptive fabric move single packets.
  if (trial.forecast.seconds > brief_run)
    trial.forecast = forecast(platform, trial.scenario, trial.point, queue_.seed());
  trial.outcome = &outcome;
  queue_.add(std::move(trial));
}

void Offers::add_samples(Trial trial, const std::vector<Platform>& platforms,
                         std::vector<TrialOutcome>& outcomes) {
  outcomes.resize(platforms.size());
  trial.one_seed = true;
  for (std::size_t k = 0; k < platforms.size(); ++k) {
    trial.seed_offset = k + 1;
    add_variant(trial, platforms[k], outcomes[k]);
  }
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
    Trial trial = trial_of(*offer, w, nodes);
    offer->runs[w].is_large = trial.is_large;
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
    const Trial plain = trial_of(offer, w, nodes);
    run.is_large = plain.is_large;
    Trial first = plain;
    first.label =
        fmt::format("the workload {}, for {}", in_quotes(study_.workloads[w].name), offer.name());
    first.explained = !run.is_large;
    first.outcome = &run.outcome;
    // A search may have made the same run already.
    if (!run.is_large || !run.outcome.ok()) queue_.add(std::move(first));

    if (!run.is_large) {
      add_samples(plain, samples, run.samples);
      run.with_slow_cable.resize(cables.size());
      for (std::size_t k = 0; k < cables.size(); ++k)
        add_variant(plain, cables[k].platform, run.with_slow_cable[k]);
    } else if (std::optional<Trial> smaller = smaller_than(plain, offer, w)) {
      if (!cables.empty())
        add_variant(*smaller, cables.front().platform, run.smaller.with_slow_cable);
      smaller->explained = true;
      smaller->outcome = &run.smaller.outcome;
      queue_.add(std::move(*smaller));
    }
  }
  return offer;
}

const Offer* fastest_of(const std::vector<const Offer*>& offers) {
  const auto merit = [](const Offer* offer) {
    return std::pair(offer->log_speed(), -offer->cost.value_or(0));
  };
  const Offer* best = nullptr;
  for (const Offer* offer : offers) {
    if (offer->finishes() && (best == nullptr || merit(offer) > merit(best))) best = offer;
  }
  return best;
}

}  // namespace weft
