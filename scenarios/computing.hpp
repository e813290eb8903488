#pragma once

#include "models/mpi/operation.hpp"
#include "models/node/host_params.hpp"

namespace weft {

/// What a node's cores make of a program's computing.
class Computing {
 public:
  /// Times are taken as stated.
  Computing() = default;
  /// The same, for `per_node` ranks on each of `host`'s nodes.
  Computing(const HostParams& host, int per_node);

  /// Stated times are those on `per_node` ranks of another `host`, where this share of them went in
  /// waiting for memory.
  void rescale_from(const HostParams& host, int per_node, double memory_bound);
  [[nodiscard]] bool rescales() const { return bytes_a_second_ >= 0; }

  // Each makes `operation` such a compute.
  void take_time(Time time, Operation& operation) const;
  void take_work(double flops, Bytes traffic, Operation& operation) const;

  /// How long it should take if all the node's ranks compute at once.
  [[nodiscard]] Time usual_time(const Operation& operation) const;

 private:
  double clock_ = 1;
  double flops_a_second_ = 1;
  Rate memory_share_;
  // For each second that is stated.
  double core_seconds_ = 1;
  double bytes_a_second_ = -1;
};

}  // namespace weft
