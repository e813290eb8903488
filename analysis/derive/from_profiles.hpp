#pragma once

#include "analysis/derive/derived.hpp"
#include "analysis/profile/profile.hpp"

namespace weft {

/// From profilers' reports on one program, each on another number of ranks.
DerivedScenario derive_from_profiles(std::vector<Profile> profiles);

}  // namespace weft
