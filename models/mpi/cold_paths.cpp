#include "models/mpi/cold_paths.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft {

void ColdPaths::compute(int rank, Time duration) {
  if (computed_.empty()) computed_.resize(static_cast<std::size_t>(ranks_));
  Computed& computed = computed_[static_cast<std::size_t>(rank)];
  for (Time* path : {&computed.library, &computed.kernel})
    *path = std::min(*path + duration, mpi_.cooling_time);
}

/// A program's footprint grows as about the square root of the time that it runs.
void ColdPaths::charge(Cpu& cpu, bool kernel) {
  const auto fetch = [&](Time& since, Time whole) {
    if (since == Time()) return;
    const double share = std::sqrt(ratio(std::exchange(since, Time()), mpi_.cooling_time));
    cpu.spend(Delay::overhead, whole.scaled(share));
  };
  Computed& computed = computed_[static_cast<std::size_t>(cpu.rank)];
  fetch(computed.library, mpi_.cold_library);
  if (kernel) fetch(computed.kernel, mpi_.cold_kernel);
}

bool ColdPaths::enters_kernel(bool on_node, Bytes size, bool blocking) const {
  if (!on_node) return in_kernel_.network;
  const ProtocolParams& shm = mpi_.shm;
  return size > shm.largest_eager(blocking) && size >= shm.copy_below &&
         shm.rendezvous != Rendezvous::copy && in_kernel_.single_copy;
}

}  // namespace weft
