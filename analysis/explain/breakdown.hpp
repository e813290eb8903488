#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/path_part.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// As in JSON: "buffer_growth".
std::string_view name_of(PathPart part);

/// The chain of delays that ends a run, summed by name.
struct CriticalPath {
  std::array<Time, path_part_count> parts{};

  Time& operator[](PathPart part) { return parts.at(static_cast<std::size_t>(part)); }
  Time operator[](PathPart part) const { return parts.at(static_cast<std::size_t>(part)); }
  [[nodiscard]] Time total() const;
  /// Of the total; 0 if that is 0.
  [[nodiscard]] double share(PathPart part) const;
  /// The parts that are not zero, the longest first.
  [[nodiscard]] std::vector<PathPart> ranked() const;
  /// All that is not the program's own computing.
  [[nodiscard]] double communication_share() const;
};

/// How much of some time falls to each part of the critical path; they add up to 1.
struct PartShares {
  std::array<double, path_part_count> shares{};

  double& operator[](PathPart part) { return shares.at(static_cast<std::size_t>(part)); }
  double operator[](PathPart part) const { return shares.at(static_cast<std::size_t>(part)); }
  [[nodiscard]] PathPart largest() const;
};

enum class ResourceKind : std::uint8_t { cpu, memory, bus, adapter, link, gpu, gpu_link };
std::string_view name_of(ResourceKind kind);

struct Bottleneck {
  ResourceKind kind = ResourceKind::cpu;
  double share = 0;  // of the critical path
  std::string part;  // the platform's bus, adapter or link, if it names one
  /// Whether the cores mostly do the program's own computing.
  bool computing = false;
  /// Whether messages queue for links longer than they cross them.
  bool queueing = false;
};

/// The resource that holds the most of `path`. `platform` has had all its settings applied.
Bottleneck bottleneck_of(const CriticalPath& path, const Platform& platform, bool on_gpus = false);
/// The same for a resource that is known to be the limit.
Bottleneck bottleneck_of(ResourceKind kind, const CriticalPath& path, const Platform& platform,
                         bool on_gpus = false);

/// How the messages of a range of sizes travelled.
struct ProtocolUse {
  bool on_node = false;
  /// "eager", "eager, inline", "eager, zero-copy", "rendezvous by put" and so on.
  std::string protocol;
  bool rendezvous = false;
  Bytes smallest;
  Bytes largest;
  std::int64_t messages = 0;
  /// The platform key of the limit that decides between eager and rendezvous for them, or "".
  std::string limit_key;
};

/// The algorithm that a collective's calls of a range of sizes ran.
struct AlgorithmUse {
  std::string collective;
  std::string algorithm;
  Bytes smallest;
  Bytes largest;
  int ranks = 0;
  /// The values of NCCL_ALGO and NCCL_PROTO that force it; "" if NCCL's tuner has no say.
  std::array<std::string, 2> nccl_choice;
  bool on_gpus = false;
};

/// Where the time of one run went.
struct Breakdown {
  Result result;
  /// Adds up to `result.report.time`.
  CriticalPath whole;
  /// Only the stretches that the scenario times, so without a benchmark's warm-up.
  std::optional<CriticalPath> timed;
  Bottleneck bottleneck;  // of `path()`
  std::vector<ProtocolUse> protocols;
  std::vector<AlgorithmUse> algorithms;
  /// By `on_node`: bit k is set if a message had more than 2^(k-1) bytes and at most 2^k.
  std::array<std::uint64_t, 2> size_classes{};

  [[nodiscard]] const CriticalPath& path() const { return timed ? *timed : whole; }
  /// Nothing if no message of MPI's took that channel.
  [[nodiscard]] std::optional<Bytes> largest_message(bool on_node) const;
  /// NCCL's largest call; null if there is none.
  [[nodiscard]] const AlgorithmUse* gpu_call() const;
  /// Whether that is larger than any message of MPI's, so that the parts are mostly NCCL's.
  [[nodiscard]] bool on_gpus() const;
  /// Under either library.
  [[nodiscard]] bool uses_network() const;
};

/// Takes the arguments of `simulate`, and runs it under an observer: at most three times, and
/// usually once. A run that hangs has no parts. `links` hears of one of the runs.
Breakdown break_down(const Platform& platform, const Scenario& scenario, const Point& point,
                     JobOptions options = {});

}  // namespace weft
