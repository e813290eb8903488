#pragma once

#include <memory>

#include "models/mpi/channel.hpp"

namespace weft {

/// MPI over TCP sockets: between nodes over Ethernet, and within one over the loopback device.
std::unique_ptr<Channel> make_socket_channel(const ChannelContext& context);

}  // namespace weft
