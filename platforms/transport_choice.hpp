#pragma once

#include "platforms/description.hpp"

namespace weft {

/// Brings the transport into line with the link after a layer has been added, and leaves a notice
/// wherever the two could be read another way.
void settle_transport(Description& description);

/// Whether a part that lists its transports can be simulated on `transport`, listed or not. A
/// library can sit on any provider, but hardware serves only its own kind of fabric.
bool can_stand_in(const Parameter& parameter, const Part& part, Transport transport);

}  // namespace weft
