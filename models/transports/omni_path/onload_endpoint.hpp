#pragma once

#include <memory>

#include "models/transports/endpoint.hpp"
#include "models/transports/verbs/rdma_params.hpp"

namespace weft {

/// Omni-Path, whose adapter only moves packets and leaves the protocol to the calling core.
std::unique_ptr<Endpoint> make_onload_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                               const EndpointContext& context);

}  // namespace weft
