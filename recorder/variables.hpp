#pragma once

namespace weft {

// How `weft record` tells each rank what to do.
inline constexpr const char* record_folder_variable = "WEFT_RECORD_TO";
/// Set to "cpu" for the time that the thread ran, in place of the time that passed.
inline constexpr const char* record_clock_variable = "WEFT_RECORD_CLOCK";

}  // namespace weft
