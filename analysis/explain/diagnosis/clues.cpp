#include "analysis/explain/diagnosis/clues.hpp"

#include <algorithm>

#include "validation/measurement.hpp"

namespace weft {

std::vector<Clue> clues_in(const Observations& observations) {
  // Each value is a part of the fact's; "" is part of any.
  static const std::vector<Clue> known = {
      {"transport", "provider", "tcp", 1000},
      {"transport", "provider", "sockets", 1000},
      {"transport", "warning", "no active port"},
      {"transport", "warning", "fast device not usable"},
      {"registration", "warning", "limited registered memory"},
      {"shared-memory", "warning", "single copy denied"},
      {"oversubscription", "warning", "oversubscribed"},
      {"socket-buffer", "socket_buffer", ""},
      {"mtu", "mtu", "256"},
      {"mtu", "mtu", "512"},
      {"mtu", "mtu", "1024"},
  };
  std::vector<Clue> clues;
  for (const Observation& seen : observations) {
    for (const Clue& clue : known) {
      const auto fact = seen.measurement.facts.find(std::string(clue.fact));
      if (fact == seen.measurement.facts.end() ||
          fact->second.find(clue.value) == std::string::npos)
        continue;
      const bool is_meant = clue.kind == "transport" && seen.is_over_tcp();
      if (!is_meant && std::ranges::count(clues, clue.kind, &Clue::kind) == 0)
        clues.push_back({clue.kind, clue.fact, fact->second, clue.weight});
    }
  }
  return clues;
}

}  // namespace weft
