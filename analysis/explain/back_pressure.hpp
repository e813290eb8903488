#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "models/network/link_observer.hpp"

namespace weft {

class Wiring;

/// One direction of a cable, or the traffic between two nodes, by the names of its ends.
struct Ends {
  std::string from;
  std::string to;
};

/// Traffic that a congested link holds up, although it never crosses that link.
struct Bystander {
  Ends nodes;
  Ends stopped_at;  // the link at which it waited for credits
  Time held;
};

/// Congestion that spreads backwards from one link of a lossless fabric.
struct BackPressure {
  Ends root;
  int senders = 0;  // the nodes whose data crosses the root
  /// Whether the root waits in turn for the adapter at its end.
  bool slow_receiver = false;
  /// Those held longest, of `victim_count`.
  std::vector<Bystander> victims;
  std::size_t victim_count = 0;
};

/// Traces each stall of a link to the queue that filled the buffer ahead of it, and on to the link
/// at which that queue starts.
class BackPressureObserver final : public LinkObserver {
 public:
  explicit BackPressureObserver(const Wiring& wiring);

  void crossed(const Train& train, const Crossing& crossing) override;

  /// The worst first. A hold-up counts by its share of `scale`, the time that the run is judged by.
  [[nodiscard]] std::vector<BackPressure> findings(Time scale) const;

 private:
  static constexpr int none = -1;

  struct LinkState {
    Time free_at;
    Time busy;
    // Its stalls: the time for which it had a train to send, and no credit.
    Time stalled;
    Time stall_end;
    int root = none;  // of the last
    // Why the buffer at its far end is slow to drain.
    int blamed = none;
    Time blamed_wait;
    Time blamed_until;
  };
  /// The traffic between two nodes, on one link.
  struct Passage {
    Time first_ready;
    Time last_start;
    Time stalled_then;  // the link's total at `last_start`
    Bytes largest;
  };
  /// A link, and the nodes at the two ends of the traffic.
  using Place = std::tuple<int, int, int>;
  struct PlaceHash {
    std::size_t operator()(const Place& place) const;
  };

  void note_stall(const Crossing& crossing);
  void blame(int input, int root, Time wait, const Crossing& crossing);
  [[nodiscard]] Ends ends_of(int link) const;
  [[nodiscard]] bool is_victim(int root, const Place& place, Time held, Time scale) const;
  [[nodiscard]] BackPressure describe(int root, Time scale) const;

  const Wiring& wiring_;
  std::vector<LinkState> links_;
  std::unordered_map<Place, Passage, PlaceHash> passages_;
  std::map<int, std::map<Place, Time>> held_by_root_;
};

}  // namespace weft
