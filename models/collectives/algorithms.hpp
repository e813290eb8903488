#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/collectives/collective.hpp"

namespace weft {

/// As scenarios and rule sets spell it.
const char* name_of(Algorithm algorithm);

std::optional<Collective> collective_named(std::string_view name);

/// The ways in which `collective` can be done, without Algorithm::library_choice.
std::vector<Algorithm> algorithms_of(Collective collective);
std::vector<std::string> algorithm_names(Collective collective);

/// Empty if `collective` has no algorithm of that name.
std::optional<Algorithm> algorithm_named(Collective collective, std::string_view name);

}  // namespace weft
