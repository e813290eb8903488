#pragma once

#include <optional>

#include "input/yaml.hpp"
#include "models/transports/protocol_params.hpp"

namespace weft {

struct ClusterParams;
struct Description;
struct Selection;

/// What a program without MPI runs on, and how it uses that.
struct Layer {
  Yaml name;  // of a built-in layer
  Verb verb = Verb::none;
  std::optional<Bytes> inline_limit;
  std::optional<Bytes> mtu;  // in place of the port's
  int queue_pairs = 1;

  /// Lays the program's choices over the layer's own values. Refuses a verb where there are none.
  void apply(ClusterParams& params) const;
};

/// `description`, whose parts are `selection`, with the layer `name` in the place of its library.
Description on_layer(Description description, const Selection& selection, const Yaml& name);

}  // namespace weft
