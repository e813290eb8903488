#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/blame.hpp"
#include "input/json.hpp"

namespace weft {

const char* name_of(Blame blame);

/// When it hung, and what is to blame.
std::string hang_verdict(const Result& result);

/// That, then who waits for whom and at which line, the cycle apart from the bystanders.
/// Its length does not grow with the job.
std::string describe_hang(const Result& result);

/// The part of that which holds on any platform.
std::string describe_waits(const Hang& hang, const std::vector<UnmatchedMessages>& unmatched,
                           int ranks, int threads);

/// A heading over the first few lines; empty if there are none.
std::string describe_list(const std::string& heading, const std::vector<std::string>& lines);

/// A paragraph on the messages that nothing received; empty if there are none.
std::string describe_unmatched(const std::vector<UnmatchedMessages>& unmatched);

/// "100% on nodes 0-5; 50% on node 6". `share` picks the figure.
std::string describe_cpu_use(const std::vector<NodeUse>& nodes, double NodeUse::*share);

/// "rank 3" or "ranks 0-5, 8", cut short if long. `numbers` are in order.
std::string describe_set(const std::string& noun, const std::vector<int>& numbers);
std::string describe_numbers(const std::vector<std::int64_t>& numbers);

Json stuck_json(const StuckThread& thread);
/// Null unless the run hung.
Json hang_json(const Hang& hang, std::optional<Blame> blame);
Json hang_json(const Result& result);
Json unmatched_json(const std::vector<UnmatchedMessages>& unmatched);

}  // namespace weft
