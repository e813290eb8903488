#pragma once

#include <memory>

#include "models/transports/endpoint.hpp"
#include "models/transports/verbs/rdma_params.hpp"

namespace weft {

/// Over InfiniBand or RoCE: registered buffers, the fast-path ring, credits or a shared receive
/// queue, and RDMA between users' buffers.
std::unique_ptr<Endpoint> make_verbs_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                              const EndpointContext& context);

}  // namespace weft
