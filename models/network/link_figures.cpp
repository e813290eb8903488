#include "models/network/link_figures.hpp"

#include <algorithm>

namespace weft {

Rate link_rate(const FabricParams& params, int link) {
  return params.topology->wiring().rate(link).value_or(params.link_rate);
}

/// Adaptive switches learn of a slow or missing cable only as buffers fill behind it, packet by
/// packet. Trains would look ahead and go round it, and make it seem all but harmless.
bool moves_single_packets(const FabricParams& params) {
  if (params.granularity == Granularity::packet) return true;
  if (params.topology->multipath() != Multipath::by_load) return false;
  const Wiring& wiring = params.topology->wiring();
  if (!wiring.failed_cables().empty()) return true;
  std::optional<Rate> usual;
  for (int port = wiring.endpoints(); port < wiring.ports(); ++port) {
    if (wiring.peer(port) < wiring.endpoints()) continue;  // a node, or nothing
    const Rate rate = link_rate(params, port);
    if (usual.value_or(rate) != rate) return true;
    usual = rate;
  }
  return false;
}

Time route_latency(const FabricParams& params, int links) {
  return params.cable_delay * links + params.switch_latency * (links - 1);
}

std::vector<LinkLoad> busiest_of(const FabricParams& params, std::vector<Carried> links,
                                 std::size_t most) {
  const auto busy = [&](const Carried& one) { return one.bytes / link_rate(params, one.link); };
  const auto end = links.begin() + static_cast<std::ptrdiff_t>(std::min(most, links.size()));
  std::partial_sort(links.begin(), end, links.end(), [&](const Carried& a, const Carried& b) {
    return busy(a) != busy(b) ? busy(a) > busy(b) : a.link < b.link;
  });
  links.erase(end, links.end());
  const Wiring& wiring = params.topology->wiring();
  std::vector<LinkLoad> loads;
  loads.reserve(links.size());
  for (const Carried& one : links) {
    loads.push_back({wiring.port_name(one.link), wiring.port_name(wiring.peer(one.link)), one.bytes,
                     busy(one)});
  }
  return loads;
}

std::string lost_on(const Wiring& wiring, int dead_link) {
  return "packets were lost on the dead link " + wiring.path_name({dead_link});
}

}  // namespace weft
