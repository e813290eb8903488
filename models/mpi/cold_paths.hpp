#pragma once

#include <vector>

#include "models/mpi/mpi_params.hpp"
#include "models/node/cpu.hpp"

namespace weft {

/// What computing displaces from a core's caches and TLB: the code and data of the library's path
/// for a message, and of the kernel's. The next message along each path fetches them again.
class ColdPaths {
 public:
  /// What goes through the kernel.
  struct InKernel {
    bool network = false;
    bool single_copy = false;
  };

  ColdPaths(const MpiParams& mpi, InKernel in_kernel, int ranks)
      : mpi_(mpi), in_kernel_(in_kernel), ranks_(ranks) {}

  void compute(int rank, Time duration);

  /// Charges `cpu` for starting a request of `size` bytes, which leaves its paths warm.
  void refill(Cpu& cpu, bool on_node, Bytes size, bool blocking) {
    if (!computed_.empty()) charge(cpu, enters_kernel(on_node, size, blocking));
  }

 private:
  /// Since each path was last taken.
  struct Computed {
    Time library;
    Time kernel;
  };

  void charge(Cpu& cpu, bool kernel);
  [[nodiscard]] bool enters_kernel(bool on_node, Bytes size, bool blocking) const;

  const MpiParams& mpi_;
  InKernel in_kernel_;
  int ranks_;
  std::vector<Computed> computed_;  // by rank; empty until one computes
};

}  // namespace weft
