#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_mpi(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
