#pragma once

#include <memory>

#include "models/mpi/channel.hpp"

namespace weft {

/// Over InfiniBand or RoCE: registered buffers, the fast-path ring, credits or a shared receive
/// queue, and RDMA between users' buffers.
std::unique_ptr<Channel> make_verbs_channel(const ChannelContext& context);

}  // namespace weft
