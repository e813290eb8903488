#pragma once

#include "platforms/layer.hpp"
#include "scenarios/fields.hpp"

namespace weft {

class Constants;

/// A scenario's `layer`: a name, or a map with one.
Fields read_layer(const Yaml& value);

/// Its name and verb, which are the same at every point of a sweep.
Layer layer_of(const Fields& fields);
/// All that it comes to at one point of a sweep.
Layer layer_of(const Fields& fields, Constants& constants);

}  // namespace weft
