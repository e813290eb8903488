#include "models/network/resequencer.hpp"

#include <algorithm>

namespace weft {

void Resequencer::sent(Train& train) {
  flows_[key(train)].under_way.push_back({&train});
}

std::vector<Train*> Resequencer::finished(Train& train, bool lost) {
  const auto found = flows_.find(key(train));
  auto& [under_way, last_tail] = found->second;
  const auto place = std::ranges::find(under_way, &train, &Sent::train);
  if (lost) {
    under_way.erase(place);
  } else {
    place->arrived = true;
  }
  std::vector<Train*> ready;
  for (; !under_way.empty() && under_way.front().arrived; under_way.pop_front()) {
    Train* next = under_way.front().train;
    last_tail = next->at.tail = std::max(next->at.tail, last_tail);
    ready.push_back(next);
  }
  if (under_way.empty()) flows_.erase(found);
  return ready;
}

}  // namespace weft
