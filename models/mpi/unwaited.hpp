#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft {

class Library;
class Thread;
class Workload;

/// How the notice ends.
inline constexpr std::string_view unwaited_advice =
    "so the time may leave its transfer out; add a wait or waitall";

/// Once every thread has ended: names the first request that was opened and never waited for.
std::optional<std::string> unwaited_notice(std::span<const Thread> threads, const Library& library,
                                           const Workload& workload);

}  // namespace weft
