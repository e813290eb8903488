#include "analysis/explain/draws.hpp"

#include <algorithm>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "scenarios/definition.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

bool calls_random(const Scenario& scenario, const Point& point) {
  std::string text = scenario.definition().document.dump();
  for (const auto* settings : {&point.swept, &point.implied, &point.overrides}) {
    for (const Setting& setting : *settings) text += setting.value.dump_line();
  }
  text = lowercase(text);
  std::erase(text, ' ');
  return text.find("random(") != std::string::npos || text.find("permute(") != std::string::npos;
}

bool hashes_addresses(const BondingParams& bonding) {
  if (bonding.mode == BondMode::balance_rr) return !bonding.separate_switches();
  return bonding.mode == BondMode::balance_xor || bonding.mode == BondMode::lacp;
}

}  // namespace

std::vector<std::string> random_draws(const Platform& platform, const Scenario& scenario,
                                      const Point& point, const JobReport& report) {
  const Platform applied = scenario.view_of(platform.with(scenario.platform_settings(point)));
  const ClusterParams& params = applied.params();
  const Topology& topology = *params.fabric.topology;
  std::vector<std::string> draws;
  if (calls_random(scenario, point)) draws.emplace_back("the program's random numbers");
  if (params.host.kernel.noise_duration > Time()) draws.emplace_back("the system's noise");
  if (hashes_addresses(params.tcp.bonding)) draws.emplace_back("the bond's hash");
  if (topology.multipath() == Multipath::by_flow &&
      topology.wiring().switches() > topology.copies()) {
    draws.emplace_back("the hash that routes each flow");
  }
  if (!params.fabric.lossless() && report.retransmissions > 0)
    draws.emplace_back("which frames TCP resends");
  if (applied.uses("network.tcp.card.queues") && params.tcp.card.queues > 1)
    draws.emplace_back("each stream's receive queue");
  return draws;
}

std::uint64_t seed_of_draw(std::uint64_t seed, std::size_t draw) {
  // Short enough to be given to --seed.
  return draw == 0 ? seed : Random(seed, draw).below(std::uint64_t{1} << 31);
}

}  // namespace weft
