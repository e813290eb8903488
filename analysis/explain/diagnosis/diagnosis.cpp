#include "analysis/explain/diagnosis/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/explain/diagnosis/clues.hpp"
#include "analysis/explain/diagnosis/gaps.hpp"
#include "analysis/explain/diagnosis/trials.hpp"
#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/suspects.hpp"
#include "scenarios/ranges/circumstances.hpp"
#include "validation/contradictions.hpp"
#include "validation/measurement.hpp"

namespace weft {
namespace {

/// Of a fault that Weft does not know, against a sound machine.
constexpr double unknown_odds = 0.1;
/// The odds on a sound machine above which it is called healthy, and below which it is not.
constexpr double surely_sound = 2;
constexpr double surely_not = 0.05;
/// Whatever the odds: a machine with a point so many leeways off is not healthy, one without may
/// be sound, and one with a point half as far again is not.
constexpr double most_sound_reach = 2.2;
/// By this factor a cause is put ahead if it is cheap to rule out.
constexpr double cheapness = 4;
/// Where ranges are wide they prefer no fit to another, so the error left counts to this power.
constexpr double nearness = 5;
/// Severities are tried in steps, so any error below this is luck.
constexpr double near_enough = 0.15;
/// A cause that is so much less likely than the first is not worth a run.
constexpr double negligible = 1e-3;

double figure_with(const ProfiledRun& run, double error) {
  return run.measured_figure().value * std::exp(run.figure.is_rate ? error : -error);
}

Range expected_of(const Observation& seen, const Leeway& leeway) {
  const ProfiledRun& run = seen.run;
  const double value = std::max(run.figure.value, seen.launch_floor());
  return run.figure.is_rate
             ? Range{value * std::exp(-leeway.slower), value * std::exp(leeway.quicker)}
             : Range{value * std::exp(-leeway.quicker), value * std::exp(leeway.slower)};
}

bool is_calibrated(const Observation& seen) {
  const auto& run = seen.run.result().circumstances;
  return run && (run->network == 0 || run->calibrated.network.fitted) &&
         (run->network == 1 || run->calibrated.node.fitted);
}

/// In leeways. To be quick counts half, since only hardware sets that a limit.
double reach_of(const Residual& residual) {
  return std::max(residual.excess(), -residual.excess() / 2);
}

bool has_high_step(const Residuals& residuals) {
  return std::ranges::adjacent_find(residuals, [](const Residual& before, const Residual& after) {
           return std::abs(step_between(before, after)) > high_step;
         }) != residuals.end();
}

std::string sound_beneath(const Observations& observations, const Residuals& sound) {
  std::string tool;
  bool mpi_is_slow = false;
  for (std::size_t i = 0; i < sound.size(); ++i) {
    const Measurement& measurement = observations[i].measurement;
    if (measurement.shape.nodes == 1) continue;
    if (measurement.benchmark.uses_mpi()) {
      mpi_is_slow |= sound[i].is_slow();
    } else if (sound[i].size >= 64_KiB) {
      if (sound[i].is_slow()) return "";
      tool = measurement.benchmark.name();
    }
  }
  return mpi_is_slow ? tool : "";
}

PossibleCause cause_of(const FaultTrial& trial, const Observations& observations,
                       const Residuals& sound, const std::vector<std::size_t>& points) {
  PossibleCause cause{.misfit = misfit_of(trial.residuals)};
  for (const Observation& seen : observations)
    cause.settings.push_back(trial.fault.settings_for(seen));
  cause.figures.resize(observations.size());
  std::pair<double, std::size_t> most_moved{-1, 0};
  double before = 0;
  double after = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t point = points[i];
    const double error = trial.residuals[i].error;
    cause.figures[point] = figure_with(observations[point].run, error);
    most_moved = std::max(most_moved, {std::abs(error - sound[point].error), point});
    before += sound[point].error * sound[point].error;
    after += error * error;
  }
  const ProfiledRun& run = observations[most_moved.second].run;
  const std::vector<Setting>& settings = cause.settings[most_moved.second];
  const std::string& key = settings.front().key;
  const Mechanism told{Mechanism::Kind::hypothesis, trial.fault.names, trial.fault.hypothesis};
  cause.experiment = Suspect{key, settings, told}.experiment(run);
  cause.experiment.removed = std::max(0.0, 1 - after / before);
  if (key.starts_with("mpi.") && !cause.experiment.from.empty())
    cause.undo = native_setting(run.platform, setting_of(key, cause.experiment.from));
  return cause;
}

/// The most telling of each kind, in the order in which to rule them out.
std::vector<FaultTrial> worth_ruling_out(std::vector<FaultTrial> trials) {
  if (trials.empty()) return {};
  const double least = trials.front().evidence + std::log(negligible);
  std::ranges::stable_sort(trials, std::greater(), [](const FaultTrial& trial) {
    return trial.evidence + (prior_of(trial.fault.hypothesis).is_cheap ? std::log(cheapness) : 0) -
           nearness * std::log1p(std::max(near_enough, misfit_of(trial.residuals).median));
  });
  std::set<std::string_view> kinds;
  std::erase_if(trials, [&](const FaultTrial& trial) {
    return trial.evidence < least || kinds.size() == Diagnosis::most_causes ||
           !kinds.insert(prior_of(trial.fault.hypothesis).kind).second;
  });
  return trials;
}

/// On sound machines NCCL has stretches of middle sizes that are several times slower than the
/// model.
bool is_only_a_stretch(const Residuals& sound) {
  const auto is_far = [](const Residual& one) { return reach_of(one) > most_sound_reach; };
  return 2 * std::ranges::count_if(sound, is_far) < std::ssize(sound) &&
         std::ranges::none_of(sound, [](const Residual& one) {
           return !one.on_gpus || (one.size >= 64_MiB && one.is_slow());
         });
}

/// Whether what is left with the fault in place is what a sound machine might show.
bool accounts_for_all(const FaultTrial& trial, const Misfit& before) {
  // Sound machines have stretches for which NCCL chooses badly, and not as Weft's rule does.
  if (trial.fault.hypothesis == Hypothesis::nccl_choice && !trial.fault.names.back().empty())
    return false;
  const double left = misfit_of(trial.residuals).median;
  const bool is_close = left <= 0.25 || (left <= std::min(0.5, before.median) &&
                                         std::log1p(left) < std::log1p(before.worst) / 4);
  // A curve may have one stray point in ten.
  std::map<std::size_t, int> room;
  for (const Residual& one : trial.residuals)
    room[one.curve] += reach_of(one) > most_sound_reach ? -9 : 1;
  return is_close &&
         std::ranges::all_of(room, [](const auto& curve) { return curve.second >= 0; }) &&
         log_likelihood(trial.residuals) >
             log_likelihood_if_unknown(trial.residuals) + std::log(unknown_odds);
}

}  // namespace

Diagnosis diagnose(const ExperimentRunner& runner, const Observations& observations) {
  using enum Diagnosis::Verdict;
  const Residuals sound = residuals_of(observations);
  Diagnosis diagnosis{.misfit = misfit_of(sound),
                      .gaps = gaps_in(sound),
                      .calibrated = std::ranges::all_of(observations, is_calibrated),
                      .sound_beneath = sound_beneath(observations, sound),
                      .clues = clues_in(observations),
                      .retransmits = heavy_retransmits(observations)};
  for (std::size_t i = 0; i < sound.size(); ++i) {
    const Observation& seen = observations[i];
    diagnosis.expected.push_back(expected_of(seen, sound[i].leeway));
    if (seen.launch_floor() > 1.1 * seen.run.figure.value)
      diagnosis.launch_floor = std::max(diagnosis.launch_floor, seen.launch_floor());
    if (diagnosis.objection.empty())
      diagnosis.objection = objection_to(seen.measurement.facts, seen.platform);
  }
  if (!diagnosis.objection.empty()) {
    diagnosis.verdict = unexplained;
    return diagnosis;
  }
  if (diagnosis.gaps.empty() && !has_high_step(sound)) return diagnosis;

  const FaultTrials trials = try_faults(runner, observations, sound);
  diagnosis.faults_tried = trials.tried;
  diagnosis.faults_untried = trials.untried;
  const Residuals compared = residuals_at(sound, trials.points);
  const double unknown =
      unknown_odds * std::exp(log_likelihood_if_unknown(compared) - log_likelihood(compared));
  double known = 0;
  for (const FaultTrial& trial : trials.best) known += std::exp(trial.evidence);
  const double odds_on_sound = 1 / (known + unknown);
  const double reach = reach_of(*std::ranges::max_element(sound, {}, reach_of));
  if (odds_on_sound > surely_sound && reach < most_sound_reach &&
      !std::ranges::all_of(sound, &Residual::is_slow))
    return diagnosis;

  const std::vector<FaultTrial> causes = worth_ruling_out(trials.best);
  for (const FaultTrial& trial : causes)
    diagnosis.causes.push_back(cause_of(trial, observations, sound, trials.points));
  // Nor does one figure say much where hosts set it.
  const bool is_faint = (sound.size() == 1 && sound[0].leeway.slower > high_step) ||
                        (reach < most_sound_reach && !has_high_step(sound));
  diagnosis.may_be_sound =
      (odds_on_sound > surely_not || is_faint) && reach < 1.5 * most_sound_reach;
  const bool is_as_modelled = std::ranges::any_of(observations, [](const Observation& seen) {
    const auto caveat = seen.measurement.facts.find("caveat");
    // The floor allows for one thread that drives several GPUs.
    return caveat == seen.measurement.facts.end() || caveat->second.ends_with("slows short calls");
  });
  const bool is_found = !diagnosis.may_be_sound && !causes.empty() && known > unknown &&
                        is_as_modelled && diagnosis.retransmits == 0 && !is_only_a_stretch(sound) &&
                        accounts_for_all(causes.front(), diagnosis.misfit);
  diagnosis.verdict = is_found ? fault : unexplained;
  return diagnosis;
}

}  // namespace weft
