#pragma once

#include <map>
#include <set>
#include <tuple>

#include "analysis/explain/path_observer.hpp"

namespace weft {

/// Besides the critical path, notes which protocols and algorithms ran, and what was timed.
class CensusObserver : public PathObserver {
 public:
  void posted(const Packet& packet, bool on_node, const Cpu& cpu) override;
  void rendezvous(const Request& send, Rendezvous variant) override;
  void collective(const CollectiveCall& call, CollectivePlanner& planner) override;
  void entered(const char* name, const Operation& operation, const Cpu& cpu) override;
  void timer(int rank, bool starts, Time when) override;

  /// Fills in the protocols, algorithms and size classes, once `breakdown` has its result.
  void report(const ClusterParams& cluster, Breakdown& breakdown) const;
  /// Those of the rank, among a sample, whose timers ran longest. Empty if nothing was timed.
  [[nodiscard]] std::vector<Stretch> timed_stretches() const;

 private:
  enum class Way : std::uint8_t { inlined, copied, fragmented, zero_copy, by_copy, put, get };
  /// On the node, to the sender itself, how, from a blocking send, and the size class.
  using Kind = std::tuple<bool, bool, Way, bool, int>;

  struct Tally {
    Bytes smallest = Bytes::limit();
    Bytes largest;
    std::int64_t count = 0;
  };
  struct Timers {
    std::vector<Stretch> stretches;
    int running = 0;
    Time total;
  };

  void count(bool on_node, bool to_self, Way way, bool blocking, Bytes size);
  void report_gpu_calls(const ClusterParams& cluster, Breakdown& breakdown) const;
  static ProtocolUse describe(const Kind& kind, const Tally& tally, const MpiParams& mpi);

  std::map<Kind, Tally> messages_;
  std::set<std::tuple<Collective, bool, Algorithm, std::int64_t, int>> calls_seen_;
  std::vector<AlgorithmUse> algorithms_;
  /// NCCL's collectives, by communicator, kind and size; and its sends.
  std::set<std::tuple<int, Collective, Bytes>> gpu_calls_;
  std::map<int, Communicator> gpu_groups_;
  Tally gpu_sends_;
  std::map<int, Timers> timers_;
  std::size_t stretches_ = 0;
};

}  // namespace weft
