#pragma once

#include <memory>

#include "models/transports/endpoint.hpp"
#include "models/transports/verbs/rdma_params.hpp"

namespace weft {

/// EFA, whose datagrams are reliable but come in any order, through one queue pair for each rank.
std::unique_ptr<Endpoint> make_srd_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                            const EndpointContext& context);

}  // namespace weft
