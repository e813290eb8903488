#pragma once

#include <string>
#include <vector>

#include "analysis/explain/inquiry.hpp"

namespace weft {

/// "37%", or "3.7%" for a small share.
std::string percent_text(double share);
/// "1.3 GB": totals are rarely round, and their last digits say nothing.
std::string memory_text(Bytes size);
/// "a, b and c"
std::string list_text(const std::vector<std::string>& items, const char* last_word = "and");

/// "VIADEV_SRQ_SIZE (mpi.srq.size) from 512 to 16384"
std::string change_text(const Experiment& experiment);
/// The protocol of the longest messages, or the algorithm of the largest collective.
std::string method_text(const Breakdown& breakdown);

/// The heading of a finding: "2. The step".
std::string finding_name(const Explanation& explanation, std::size_t index);

/// "leaf1 -> node7"
std::string link_text(const Ends& link);
/// The share of the run for which back-pressure holds up its worst victim.
double share_held(const ExplainedRun& run);
/// Names the root and the worst victim in a run that has some. `label` may be "".
std::string back_pressure_text(const ExplainedRun& run, const std::string& label);

/// What was seen, as a sentence. `slow` and `reference` are the figures, simulated or measured.
std::string observation_of(const Question& question, const std::vector<ProfiledRun>& profiled_runs,
                           const Figure& slow, const Figure& reference);

/// The paragraphs that follow the observation: the evidence, the cause, its proof and the rest.
std::vector<std::string> account_of(const Finding& finding, const Question& question,
                                    const std::vector<ProfiledRun>& profiled_runs,
                                    bool cause_is_new = true);

/// The finding, where its time goes and its cause, in a few sentences.
std::string verdict_of(const Finding& finding, const Question& question,
                       const std::vector<ProfiledRun>& profiled_runs);

/// What limits a lone run, and what would help most.
std::vector<std::string> summary_of_run(const ExplainedRun& run,
                                        const std::vector<Experiment>& remedies);

}  // namespace weft
