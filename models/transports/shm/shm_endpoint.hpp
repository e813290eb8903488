#pragma once

#include <memory>

#include "models/transports/endpoint.hpp"
#include "models/transports/shm/shm_params.hpp"

namespace weft {

/// Between ranks of a node: a bounded queue in shared memory, and the kernel's single copy.
std::unique_ptr<Endpoint> make_shm_endpoint(const ShmParams& params,
                                            const EndpointContext& context);

}  // namespace weft
