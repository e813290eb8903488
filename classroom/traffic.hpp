#pragma once

#include <map>
#include <set>
#include <vector>

#include "classroom/moments.hpp"
#include "models/network/wiring.hpp"

namespace weft {

/// What the links between some nodes carried in each frame of a film, for them or for others.
struct Traffic {
  struct Sample {
    Time busy;      // until the next frame
    Bytes waiting;  // for its turn on the link
  };

  /// Numbered as in Wiring.
  std::map<int, std::vector<Sample>> links;
  /// By a device and a node: the first link that was seen to lead from one towards the other.
  std::map<std::pair<int, int>, int> onward;
};

/// Runs the point again, and twice if `nodes` are only some of the job's.
Traffic watch_traffic(const Rerun& rerun, const Wiring& wiring, const Moments& moments,
                      const std::set<int>& nodes, bool are_all);

}  // namespace weft
