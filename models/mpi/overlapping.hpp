#pragma once

#include <list>
#include <map>
#include <unordered_map>
#include <vector>

#include "models/collectives/executor.hpp"
#include "models/mpi/request.hpp"

namespace weft {

/// The non-blocking collectives that are under way, of the ranks that have any.
class OverlappingCollectives {
 public:
  /// In place of a request's name: it belongs to a round of one of these.
  static constexpr int inner = -2;

  struct Open {
    /// The program's request, whose owner is that of the rounds' too.
    Request& handle;
    /// With its own copies of the sizes.
    CollectiveCall call;
    std::vector<Bytes> sizes;
    std::vector<Bytes> received;
    std::unique_ptr<Executor> executor;
  };

  [[nodiscard]] bool empty() const { return open_.empty(); }

  void start(int rank, Request& handle, const CollectiveCall& call, CollectivePlanner& planner);
  /// That of a round's request.
  Open& of(int rank, const Envelope& envelope);
  [[nodiscard]] bool can_advance(int rank) const;
  /// Starts a round of one of the rank's whose last is complete, or completes it. False if there is
  /// none.
  bool advance(const Cpu& cpu, ActionSink& sink, std::vector<Action>& round);
  /// The request of the one whose round is being started, or null.
  [[nodiscard]] const Request* advancing() const { return advancing_; }

 private:
  std::unordered_map<int, std::list<Open>> open_;
  std::map<std::pair<int, int>, int> started_;  // by rank and context
  const Request* advancing_ = nullptr;
};

}  // namespace weft
