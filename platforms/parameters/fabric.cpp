#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_fabric(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
