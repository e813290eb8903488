#include "analysis/explain/diagnosis/clues.hpp"

#include <algorithm>

#include "models/cluster_params.hpp"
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
      // On Ethernet of 1,500 bytes, RDMA has no larger MTU.
      const bool is_meant = clue.value == "1024"
                                ? seen.platform.params().fabric.link_layer != LinkLayer::infiniband
                                : clue.kind == "transport" && seen.is_over_tcp();
      if (!is_meant && std::ranges::count(clues, clue.kind, &Clue::kind) == 0)
        clues.push_back({clue.kind, clue.fact, fact->second, clue.weight});
    }
  }
  return clues;
}

std::int64_t heavy_retransmits(const Observations& observations) {
  // In iperf3's usual ten seconds. A sound path loses a frame in some thousands, to find its rate.
  constexpr double frames_for_a_megabyte_a_second = 1e7 / 1448;
  constexpr double heavy_loss = 0.002;
  for (const Observation& seen : observations) {
    const auto fact = seen.measurement.facts.find("retransmits");
    if (fact == seen.measurement.facts.end()) continue;
    const std::int64_t count = std::strtoll(fact->second.c_str(), nullptr, 10);
    const double frames = seen.run.measured_figure().value * frames_for_a_megabyte_a_second;
    if (static_cast<double>(count) > heavy_loss * frames) return count;
  }
  return 0;
}

}  // namespace weft
