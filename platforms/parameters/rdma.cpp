#include "platforms/parameters/declarations.hpp"

namespace weft {

void declare_rdma(Declarations& /*d*/, ClusterParams& /*params*/) {}

}  // namespace weft
