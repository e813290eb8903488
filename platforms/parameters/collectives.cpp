#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_collectives(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
