#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_host(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
