#pragma once

#include <memory>

#include "models/mpi/channel.hpp"

namespace weft {

/// Between ranks of a node: a bounded queue in shared memory, and the kernel's single copy.
std::unique_ptr<Channel> make_shm_channel(const ChannelContext& context);

}  // namespace weft
