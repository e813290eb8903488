#pragma once

namespace weft {

/// Which algorithm a library uses for each collective, size and rank count.
struct CollectiveRules {};

}  // namespace weft
