#pragma once

#include <memory>

#include "models/transports/endpoint.hpp"
#include "models/transports/tcp/tcp_params.hpp"

namespace weft {

/// MPI over TCP sockets: between nodes over Ethernet, and within one over the loopback device.
std::unique_ptr<Endpoint> make_socket_endpoint(const TcpParams& params,
                                               const EndpointContext& context);

}  // namespace weft
