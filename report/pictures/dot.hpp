#pragma once

#include <string>

#include "platforms/platform.hpp"

namespace weft {

/// A drawing of the platform's fabric in Graphviz's language.
std::string to_dot(const Platform& platform);

}  // namespace weft
