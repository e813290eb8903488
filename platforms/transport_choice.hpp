#pragma once

#include "platforms/description.hpp"

namespace weft {

/// Brings the transport into line with the link after a layer has been added, and leaves a notice
/// wherever the two could be read another way.
void settle_transport(Description& description);

}  // namespace weft
