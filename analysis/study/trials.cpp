#include "analysis/study/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/explain/draws.hpp"
#include "analysis/store/input_keys.hpp"
#include "analysis/store/stored_ranges.hpp"
#include "models/transports/transport_report.hpp"
#include "scenarios/shape.hpp"

namespace weft {

WEFT_LIST_FIELDS(Bottleneck, kind, share, part, computing, queueing)
WEFT_LIST_FIELDS(TrialOutcome, status, time, draws, ranks, per_node, nodes, idle_nodes, crowded,
                 parameters, scaling, figure, messages, failing_seed, busiest_link, bytes,
                 circumstances, figure_range, communicating, limit, network_limit)

namespace {

TrialOutcome outcome_of(const Trial& trial, const Result& result) {
  using enum TrialOutcome::Status;
  TrialOutcome outcome{
      .status = result.report.hang.out_of_memory ? out_of_memory
                : result.report.hung             ? deadlock
                                                 : ok,
      .time = result.report.time,
      .ranks = result.shape.ranks,
      .per_node = result.shape.per_node,
      .nodes = result.shape.nodes,
      .idle_nodes = static_cast<int>(std::ranges::count(result.report.nodes, 0.0, &NodeUse::cpu)),
      .figure = result.metrics.empty() ? 0 : result.metrics.front().value,
      .messages = result.report.notices,
      .bytes = result.report.bytes,
      .circumstances = result.circumstances,
      .figure_range = result.metrics.empty() ? std::nullopt : result.metrics.front().range};
  if (!result.report.busiest_links.empty())
    outcome.busiest_link = result.report.busiest_links.front().busy;
  if (result.circumstances && result.circumstances->is_disturbed) {
    const Platform platform = trial.platform.with(trial.scenario.platform_settings(trial.point));
    outcome.crowded = crowding_notice(result.shape, result.threads, platform).has_value();
  }
  for (const ParameterValue& parameter : result.params) {
    if (parameter.name == "scaling") outcome.scaling = parameter.text;
    outcome.parameters +=
        (outcome.parameters.empty() ? "" : ", ") + parameter.name + "=" + parameter.text;
  }
  return outcome;
}

void add_limits(const Trial& trial, const Breakdown& breakdown, TrialOutcome& outcome) {
  outcome.communicating = breakdown.whole.communication_share();
  outcome.limit = breakdown.bottleneck.kind;
  CriticalPath communication = breakdown.whole;
  communication[PathPart::compute] = Time();
  if (communication.total() == Time()) return;
  outcome.network_limit = bottleneck_of(
      communication, trial.platform.with(trial.scenario.platform_settings(trial.point)),
      breakdown.on_gpus());
}

/// What a run shows of its limits with no observer. The critical path has as much computing as any
/// one rank, or nearly, and more where ranks take turns.
void add_rough_limits(const Trial& trial, TrialOutcome& outcome) {
  if (!outcome.ok() || outcome.time <= trial.forecast.computing) return;
  CriticalPath communication;
  communication[PathPart::wire] = outcome.time - trial.forecast.computing;
  outcome.communicating = ratio(communication.total(), outcome.time);
  // A link that is busy for longer than that works beside the computing, and may limit nothing.
  const double load = ratio(outcome.busiest_link, communication.total());
  if (load < 0.9 || load > 1.05) return;
  outcome.network_limit = bottleneck_of(
      communication, trial.platform.with(trial.scenario.platform_settings(trial.point)));
}

Time mean_of(const std::vector<Time>& times) {
  double sum = 0;
  for (const Time time : times) sum += static_cast<double>(time.count());
  return Time::picoseconds(sum / static_cast<double>(times.size()));
}

constexpr std::size_t fewest_draws = 4;
constexpr std::size_t usual_draws = 16;

/// Short runs get enough seeds to meet a rare collision or timeout, and any run more for as long as
/// its mean is unsure.
bool has_enough_draws(const std::vector<Time>& draws, std::uint64_t events) {
  constexpr std::size_t most = 64;
  constexpr std::uint64_t some_events = 2'000'000;
  constexpr std::uint64_t many_events = 50'000'000;
  constexpr double wanted_error = 0.01;
  const std::size_t count = draws.size();
  if (count < (events < some_events ? usual_draws : fewest_draws)) return false;
  if (count >= (events < many_events ? most : usual_draws)) return true;
  const Time mean = mean_of(draws);
  double squares = 0;
  for (const Time time : draws) squares += std::pow(ratio(time, mean) - 1, 2);
  return std::sqrt(squares / static_cast<double>(count * (count - 1))) <= wanted_error;
}

/// Turns the `first` seed's outcome, which took so many `events`, into the mean over seeds.
TrialOutcome mean_over_seeds(const Trial& trial, JobOptions options, TrialOutcome first,
                             std::uint64_t events) {
  const std::uint64_t seed = options.seed;
  TrialOutcome mean = std::move(first);
  mean.draws = {mean.time};
  const double first_figure = mean.figure;
  Circumstances run = *mean.circumstances;
  std::vector<Time> computed{run.computing};
  while (!has_enough_draws(mean.draws, events)) {
    options.seed = seed_of_draw(seed, mean.draws.size());
    const Result result =
        simulate(trial.platform, trial.scenario, trial.point, options, trial.forecast);
    TrialOutcome next = outcome_of(trial, result);
    if (!next.ok()) {
      next.failing_seed = static_cast<std::int64_t>(options.seed);
      return next;
    }
    events += result.report.events;
    mean.draws.push_back(next.time);
    computed.push_back(next.circumstances->computing);
    mean.figure += next.figure;
    mean.idle_nodes = std::min(mean.idle_nodes, next.idle_nodes);
    if (mean.messages.empty()) mean.messages = next.messages;
  }
  mean.time = mean_of(mean.draws);
  // What a notice goes on to say of other seeds has been done.
  for (std::string& message : mean.messages) {
    if (message.ends_with(try_other_seeds)) message.resize(message.size() - try_other_seeds.size());
  }
  mean.figure /= static_cast<double>(mean.draws.size());
  if (mean.figure_range && first_figure > 0) {
    const double moved = mean.figure / first_figure;
    mean.figure_range = {mean.figure_range->low * moved, mean.figure_range->high * moved};
  }
  run.computing = mean_of(computed);
  mean.circumstances = std::make_shared<const Circumstances>(std::move(run));
  // What the other seeds add to the first's time, or take from it, is taken for communication.
  const double computing = (1 - mean.communicating) * ratio(mean.draws.front(), mean.time);
  if (mean.communicating > 0) mean.communicating = std::max(0.0, 1 - computing);
  return mean;
}

/// How many plain runs a trial should be worth, with its observer and its seeds.
double runs_in(const Trial& trial) {
  constexpr double short_run = 0.1;
  const double observing = trial.explained ? 3 : 0;
  if (trial.one_seed || trial.forecast.seconds == 0) return 1 + observing;
  const bool draws = !random_draws(trial.platform, trial.scenario, trial.point, {}).empty();
  const std::size_t seeds = trial.forecast.seconds < short_run ? usual_draws : fewest_draws;
  return static_cast<double>(draws ? seeds : 1) + observing;
}

/// Makes one share of the reports of several runs, of which so many are `expected`.
ProgressReport over_runs(const ProgressReport& progress, double expected) {
  return [&progress, expected, ended = 0.0, last = 0.0](double share) mutable {
    if (share < last) ++ended;
    last = share;
    progress(std::min((ended + share) / expected, 0.999));
  };
}

TrialOutcome run_trial(const Trial& trial, const JobOptions& options) {
  const Breakdown breakdown = trial.explained
                                  ? break_down(trial.platform, trial.scenario, trial.point, options)
                                  : Breakdown{simulate(trial.platform, trial.scenario, trial.point,
                                                       options, trial.forecast)};
  TrialOutcome outcome = outcome_of(trial, breakdown.result);
  if (trial.explained) add_limits(trial, breakdown, outcome);
  if (trial.is_large) add_rough_limits(trial, outcome);
  const JobReport& report = breakdown.result.report;
  if (trial.one_seed || !outcome.ok() || outcome.time == Time() ||
      random_draws(trial.platform, trial.scenario, trial.point, report).empty()) {
    return outcome;
  }
  return mean_over_seeds(trial, options, std::move(outcome), report.events);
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

void TrialQueue::run(const std::string& stage, const std::string& sequel) {
  const std::vector<Trial> trials = std::exchange(waiting_, {});
  InputKeys keys;
  std::vector<BatchTask> tasks;
  for (const Trial& trial : trials) {
    JobOptions options = options_;
    options.seed += trial.seed_offset;
    options.with_ranges = true;
    const auto key = [&keys, &trial, seed = options.seed] {
      return fmt::format(
          "trial: {}{}{}\n{}",
          trial.explained  ? "explained"
          : trial.is_large ? "large"
                           : "timed",
          trial.one_seed ? ", one seed" : "", trial.label.empty() ? ", optional" : "",
          attempt_trial(
              trial, [&] { return keys.key(trial.platform, trial.scenario, trial.point, seed); },
              [](const std::string& why) { return "refused: " + why + "\n"; }));
    };
    const double runs = runs_in(trial);
    const auto work = [&trial, options, runs](const ProgressReport& progress) {
      // The runs get copies of the options, and must share the count.
      const ProgressReport shared = over_runs(progress, runs);
      JobOptions own = options;
      own.progress = std::cref(shared);
      return attempt_trial(
          trial, [&] { return to_record(run_trial(trial, own)); },
          [](const std::string& why) {
            return to_record(
                TrialOutcome{.status = TrialOutcome::Status::refused, .messages = {why}});
          });
    };
    tasks.push_back({key, work, trial.forecast});
    tasks.back().forecast.seconds *= runs;
  }
  const std::vector<std::string> records =
      runner_.run(tasks, progress_ ? progress_(stage) : ProgressReport(), sequel);
  for (std::size_t i = 0; i < records.size(); ++i) {
    *trials[i].outcome = from_record<TrialOutcome>(records[i]);
  }
}

}  // namespace weft
