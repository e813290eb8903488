#pragma once

#include "platforms/layer.hpp"
#include "scenarios/fields.hpp"

namespace weft {

class Constants;

/// A scenario's `layer`: a name, or a map with one.
Fields read_layer(const Yaml& value);

/// What it comes to at one point of a sweep.
Layer layer_of(const Fields& fields, Constants& constants);

}  // namespace weft
