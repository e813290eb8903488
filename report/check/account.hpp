#pragma once

#include <string>

#include "analysis/hang_check.hpp"

namespace weft {

const char* name_of(Hazard hazard);

/// The verdict, the hang, the fix and what was tried, in words. `varied` is the variation's key.
std::string describe_check(const HangCheck& check, const std::string& varied);

/// The run in which it goes wrong.
std::string describe_flaw(const Flaw& flaw);

}  // namespace weft
