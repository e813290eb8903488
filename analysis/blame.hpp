#pragma once

#include <cstdint>
#include <span>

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
/// The thread through which the cycle's rank at `place` waits for the next.
const StuckThread& link_at(const Hang& hang, std::size_t place);

Blame blame_for(const Hang& hang);

/// Why the hang may be the replay's doing and not the program's; null if it cannot be.
const char* replay_doubt(const Result& result);

/// Whether the library sent them for a collective, in which case they have no tag.
bool is_of_collective(const UnmatchedMessages& messages);

}  // namespace weft
