#include "scenarios/computing.hpp"

#include <algorithm>

namespace weft {
namespace {

/// What each rank gets of the memory, if ranks fill a socket's cores in turn and all compute.
Rate memory_share_of(const HostParams& host, int per_node) {
  const auto sharers = [&](int cores) {
    return std::min(per_node, std::min(cores, host.cores_per_socket));
  };
  const int domains = std::min(host.processor.memory_domains, host.cache_domains());
  const int on_a_die =
      sharers(host.processor.cores_per_die > 0 ? host.processor.cores_per_die : per_node);
  return std::min({host.core_bandwidth(),
                   host.memory.bandwidth.scaled(1.0 / domains /
                                                sharers((host.cores_per_socket - 1) / domains + 1)),
                   host.memory.die_read.scaled(1.5 / on_a_die),
                   host.memory.die_write.scaled(3.0 / on_a_die)});
}

Time time_within_limit(double seconds) {
  if (seconds >= Time::limit().in_seconds()) refuse_time_past_limit();
  return Time::picoseconds(seconds * 1e12);
}

}  // namespace

Computing::Computing(const HostParams& host, int per_node)
    : clock_(host.processor.clock),
      flops_a_second_(1e9 * clock_ * host.processor.flops_per_cycle),
      memory_share_(memory_share_of(host, per_node)) {}

void Computing::rescale_from(const HostParams& host, int per_node, double memory_bound) {
  core_seconds_ = (1 - memory_bound) * host.processor.clock / clock_;
  // Launchers deal a node's ranks round its sockets.
  bytes_a_second_ =
      memory_bound * memory_share_of(host, (per_node - 1) / host.sockets + 1).in_bytes_per_second();
}

void Computing::take_time(Time time, Operation& operation) const {
  operation.duration = rescales() ? time_within_limit(time.in_seconds() * core_seconds_) : time;
  operation.traffic =
      Bytes(static_cast<std::int64_t>(time.in_seconds() * std::max(0.0, bytes_a_second_)));
  operation.alongside = Time();
}

void Computing::take_work(double flops, Bytes traffic, Operation& operation) const {
  const Time arithmetic = time_within_limit(flops / flops_a_second_);
  operation.traffic = traffic;
  operation.alongside = traffic > Bytes() ? arithmetic : Time();
  operation.duration = arithmetic - operation.alongside;
}

Time Computing::usual_time(const Operation& operation) const {
  if (operation.traffic == Bytes()) return operation.duration;
  return operation.duration + std::max(operation.alongside, operation.traffic / memory_share_);
}

}  // namespace weft
