#include "analysis/study/trials.hpp"

#include <fmt/core.h>

#include <utility>

#include "analysis/explain/breakdown.hpp"
#include "analysis/store/input_keys.hpp"
#include "analysis/store/record_text.hpp"

namespace weft {

WEFT_LIST_FIELDS(TrialOutcome, status, time, ranks, per_node, scaling, figure, messages,
                 communicating, limit, network_limit, network_limit_detail)

namespace {

TrialOutcome outcome_of(const Result& result) {
  TrialOutcome outcome{
      .status = result.report.hung ? TrialOutcome::Status::deadlock : TrialOutcome::Status::ok,
      .time = result.report.time,
      .ranks = result.shape.ranks,
      .per_node = result.shape.per_node,
      .figure = result.metrics.empty() ? 0 : result.metrics.front().value,
      .messages = result.report.notices};
  for (const ParameterValue& parameter : result.params) {
    if (parameter.name == "scaling") outcome.scaling = parameter.text;
  }
  return outcome;
}

TrialOutcome run_trial(const Trial& trial, std::uint64_t seed, const ProgressReport& progress) {
  const JobOptions options{.seed = seed};
  if (!trial.explained) {
    return outcome_of(simulate(trial.platform, trial.scenario, trial.point, options, progress));
  }
  const Breakdown breakdown = break_down(trial.platform, trial.scenario, trial.point, options);
  TrialOutcome outcome = outcome_of(breakdown.result);
  outcome.communicating = breakdown.whole.communication_share();
  outcome.limit = name_of(breakdown.bottleneck.kind);
  CriticalPath communication = breakdown.whole;
  communication[PathPart::compute] = Time();
  if (communication.total() == Time()) return outcome;
  const Bottleneck bottleneck = bottleneck_of(
      communication, trial.platform.with(trial.scenario.platform_settings(trial.point)));
  outcome.network_limit = name_of(bottleneck.kind);
  outcome.network_limit_detail = bottleneck.detail;
  return outcome;
}

/// What `work` returns, or for a trial that may be refused, what `refused` makes of the message.
template <class Work, class Refused>
std::string attempt_trial(const Trial& trial, Work work, Refused refused) {
  try {
    return work();
  } catch (const InputError& error) {
    if (trial.label.empty()) return refused(error.what());
    throw InputError(fmt::format("{} (in {})", error.what(), trial.label));
  }
}

}  // namespace

void TrialQueue::run(const std::string& stage) {
  const std::vector<Trial> trials = std::exchange(waiting_, {});
  InputKeys keys;
  std::vector<BatchTask> tasks;
  for (const Trial& trial : trials) {
    const std::uint64_t seed = seed_ + trial.seed_offset;
    const auto key = [&keys, &trial, seed] {
      return fmt::format(
          "trial: {}{}\n{}", trial.explained ? "explained" : "timed",
          trial.label.empty() ? ", optional" : "",
          attempt_trial(
              trial, [&] { return keys.key(trial.platform, trial.scenario, trial.point, seed); },
              [](const std::string& why) { return "refused: " + why + "\n"; }));
    };
    const auto work = [&trial, seed](const ProgressReport& progress) {
      return attempt_trial(
          trial, [&] { return to_record(run_trial(trial, seed, progress)); },
          [](const std::string& why) {
            return to_record(
                TrialOutcome{.status = TrialOutcome::Status::refused, .messages = {why}});
          });
    };
    tasks.push_back({key, work, trial.cost});
  }
  const std::vector<std::string> records =
      runner_.run(tasks, progress_ ? progress_(stage) : ProgressReport());
  for (std::size_t i = 0; i < records.size(); ++i) {
    *trials[i].outcome = from_record<TrialOutcome>(records[i]);
  }
}

}  // namespace weft
