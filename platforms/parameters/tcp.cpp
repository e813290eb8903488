#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_tcp(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
