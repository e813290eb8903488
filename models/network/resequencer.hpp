#pragma once

#include <list>
#include <map>
#include <tuple>
#include <vector>

#include "models/network/fabric.hpp"

namespace weft {

/// Puts each flow's trains back in order after adaptive routing has sent them different ways.
class Resequencer {
 public:
  void sent(Train& train);
  /// `train` has reached its destination, or is lost. Returns the trains that may now be delivered,
  /// in order, with their tails no earlier than those of the trains before them.
  std::vector<Train*> finished(Train& train, bool lost);

 private:
  struct Sent {
    Train* train;
    bool arrived = false;
  };
  struct Flow {
    std::list<Sent> under_way;
    Time last_tail;
  };
  using Key = std::tuple<int, int, int, int, std::uint32_t>;

  static Key key(const Train& train) {
    return {train.from.node, train.from.port, train.to.node, train.to.port, train.flow};
  }

  std::map<Key, Flow> flows_;  // those with trains under way
};

}  // namespace weft
