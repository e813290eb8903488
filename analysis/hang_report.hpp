#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scenarios/result.hpp"

namespace weft {

/// What a hang is put down to.
enum class Blame : std::uint8_t {
  buffering,  // the program needs its standard-mode sends to be buffered
  program,    // its calls cannot match, whatever the library does
  transport,  // something that was sent cannot arrive
};

/// The rank's threads that are stuck; none if it has finished.
std::span<const StuckThread> threads_of(const Hang& hang, int rank);

Blame blame_for(const Hang& hang);
const char* name_of(Blame blame);

/// Of a replay: calls that overlapped in the real run follow each other, and may hang for that.
bool lacks_overlap(const Result& result);

/// Who waits for whom and at which line, the cycle apart from the bystanders, and what is to blame.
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

/// Whether the library sent them for a collective, in which case they have no tag.
bool is_of_collective(const UnmatchedMessages& messages);

}  // namespace weft
