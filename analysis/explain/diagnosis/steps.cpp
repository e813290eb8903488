#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/diagnosis/diagnosis.hpp"
#include "analysis/explain/diagnosis/gaps.hpp"
#include "analysis/explain/diagnosis/trials.hpp"
#include "validation/measurement.hpp"

namespace weft {
namespace {

/// A step that the model shares is a fault from this height on. Sound nodes have some of 3.
constexpr double costly_step = 4;

std::string_view kind_of(const PossibleCause& cause) {
  return prior_of(cause.hypothesis()).kind;
}

PossibleCause cause_at_step(Hypothesis hypothesis, Experiment experiment, Bytes one, Bytes other,
                            double height, const Diagnosis& diagnosis) {
  experiment.mechanism = {
      Mechanism::Kind::hypothesis,
      {to_text(std::min(one, other)), to_text(std::max(one, other)), fmt::format("{:.2g}", height)},
      hypothesis};
  std::string undo = experiment.native_setting;
  return {.experiment = std::move(experiment), .misfit = diagnosis.misfit, .undo = std::move(undo)};
}

}  // namespace

void weigh_steps(const std::vector<Finding>& findings, const Observations& observations,
                 Diagnosis& diagnosis) {
  using enum Diagnosis::Verdict;
  if (diagnosis.verdict == fault) return;
  std::vector<PossibleCause>& causes = diagnosis.causes;
  const auto offer = [&](PossibleCause cause, bool first) {
    if (const auto own = std::ranges::find(causes, kind_of(cause), kind_of); own != causes.end()) {
      if (first) std::rotate(causes.begin(), own, std::next(own));
      return;
    }
    if (causes.size() == Diagnosis::most_causes) causes.pop_back();
    causes.insert(first ? causes.begin() : causes.end(), std::move(cause));
  };
  for (const Finding& finding : findings) {
    const Question& step = finding.question;
    const std::optional<Experiment>& cure = finding.causes.best;
    if (!finding.in_model || !cure || step.excess < costly_step) continue;
    const bool is_algorithm = cure->key.starts_with("mpi.collectives.");
    const bool is_nccl = cure->key == "nccl.algorithms" || cure->key == "nccl.protocols";
    if (!is_algorithm && !is_nccl && !cure->key.ends_with("eager_limit")) continue;
    offer(cause_at_step(is_nccl        ? Hypothesis::costly_nccl_choice
                        : is_algorithm ? Hypothesis::costly_algorithm
                                       : Hypothesis::costly_threshold,
                        *cure, observations[step.slow].size, observations[step.reference].size,
                        step.excess, diagnosis),
          true);
    if (diagnosis.verdict == healthy)
      diagnosis.verdict = diagnosis.misfit.median <= 0.5 ? fault : unexplained;
    return;
  }
  if (diagnosis.verdict == healthy) return;
  const Residuals sound = residuals_of(observations);
  Residuals left = sound;
  for (std::size_t i = 0; !causes.empty() && i < left.size(); ++i) {
    const Measurement& measurement = observations[i].measurement;
    if (const std::optional<double>& figure = causes.front().figures[i])
      left[i].error = measurement.slowdown(observations[i].run.measured_figure().value, *figure);
  }
  std::pair<double, std::size_t> highest{high_step, 0};
  for (std::size_t i = 1; i < left.size(); ++i) {
    if (!left[i].is_slow() && !left[i - 1].is_slow()) continue;
    const double height = std::min(std::abs(step_between(left[i - 1], left[i])),
                                   std::abs(step_between(sound[i - 1], sound[i])));
    highest = std::max(highest, {height, i});
  }
  const auto [height, after] = highest;
  if (after == 0) return;
  offer(cause_at_step(observations[after].is_on_gpus() ? Hypothesis::unknown_nccl_choice
                      : observations[after].measurement.is_collective()
                          ? Hypothesis::unknown_algorithm
                          : Hypothesis::unknown_threshold,
                      {}, left[after - 1].size, left[after].size, std::exp(height), diagnosis),
        causes.empty() || (height > std::log1p(diagnosis.misfit.worst) / 2 &&
                           causes.front().experiment.removed < 0.7));
}

}  // namespace weft
