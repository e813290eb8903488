#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/suspects.hpp"

namespace weft {

/// The share of a difference that a setting must remove to be called its cause.
inline constexpr double least_cause = 0.3;

/// What the slow run of a question would cost without its gap, as a share of what it does.
double expected_share(const Question& question, const ProfiledRun& slow,
                      const ProfiledRun& reference);

/// The share of the unexpected time that falls to each part of the critical path.
PartShares shares_in_question(const Question& question, const ProfiledRuns& runs);

/// The share of the question's gap that is gone when the two runs cost `slow` and `reference`.
/// A plain difference is one of time. An anomaly is one of shape, so it is no smaller when both
/// runs merely get faster.
double share_removed(const Question& question, const ProfiledRuns& runs, double slow,
                     double reference);

/// Moves one setting at a time, the likeliest first, for as long as `allowance` lasts.
Causes try_suspects(const ExperimentRunner& runner, const Question& question,
                    const ProfiledRuns& runs, double allowance);

/// The same, but long runs are first cut down to a job that still shows the difference. The cause
/// that is found there is then tested at full size.
Causes investigate(const ExperimentRunner& runner, const Question& question,
                   const ProfiledRuns& runs, double allowance);

/// Whether `allowance` covers enough repeats to try the likely settings.
bool is_short(const ProfiledRun& profiled, double allowance);

/// Repeats `experiment` on the question's runs, and fills in what they gave. False if it does
/// little there.
bool retest(const ExperimentRunner& runner, const Question& question, const ProfiledRuns& runs,
            Experiment& experiment);

/// The parameters of a run that may count repeats, with their values.
std::vector<std::pair<std::string, std::int64_t>> counts_in(const Subject& subject,
                                                            const Result& result);

/// Tries every suspect on a job cut down to fit `allowance`, and returns those that promise most at
/// full size, the best first. Nothing if the job cannot be cut down so far.
std::optional<std::vector<Suspect>> scout_remedies(const ExperimentRunner& runner,
                                                   const ProfiledRun& profiled,
                                                   const std::vector<Suspect>& suspects,
                                                   double allowance);

/// The single changes that speed up a lone run, with hardware twice as good; the best first.
std::vector<Experiment> find_remedies(const ExperimentRunner& runner, const ProfiledRun& profiled);

/// Repeats the run with each kind of latency or rate 10% better. Where that proves what limits it,
/// the bottleneck is put right.
void measure_gains(const ExperimentRunner& runner, ProfiledRun& profiled);

}  // namespace weft
