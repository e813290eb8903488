#pragma once

#include "platforms/selection.hpp"

namespace weft {

/// Turns one of the library's names that choose a path, such as `btl` or UCX_TLS, into a new layer
/// of keys, after which the parts must be chosen again. False if none is left.
bool follow_path_name(Description& description, const Selection& selection);

}  // namespace weft
