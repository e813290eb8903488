#pragma once

#include "models/mpi/request.hpp"

namespace weft {

/// A second library, whose calls a thread only queues, and which then run on the rank's GPU.
class GpuLibrary {
 public:
  /// The tag of a kernel's request. Its envelope's source is the rank that it waits for.
  enum Role : std::uint8_t { collective, send, receive };

  /// Completes `request` when the GPU is done, and never before it returns.
  virtual void launch(const Operation& operation, Request& request, Cpu& cpu) = 0;

 protected:
  ~GpuLibrary() = default;
};

}  // namespace weft
