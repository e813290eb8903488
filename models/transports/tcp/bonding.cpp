#include "models/transports/tcp/bonding.hpp"

#include <numeric>

#include "sim/random.hpp"

namespace weft {
namespace {

constexpr std::uint32_t ipv4_ether_type = 0x0800;

/// Nodes are numbered from 10.0.0.1.
std::uint32_t ip_address(int node) {
  return 0x0a000001 + static_cast<std::uint32_t>(node);
}

std::uint32_t fold(std::uint32_t hash) {
  hash ^= hash >> 16;
  return hash ^ (hash >> 8);
}

}  // namespace

Bonding::Bonding(const BondingParams& params, int nodes, int members, std::uint64_t seed)
    : params_(params), members_(members), seed_(seed), bonds_(static_cast<std::size_t>(nodes)) {}

MemberPair Bonding::route(SocketAddress from, SocketAddress to) {
  if (params_.mode == BondMode::balance_alb) return balance_by_peer(from.node, to.node);
  const bool standby = params_.mode == BondMode::active_backup;
  std::uint32_t choice = 0;
  if (params_.mode == BondMode::balance_rr) {
    choice = bonds_[static_cast<std::size_t>(from.node)].sent++;
  } else if (!standby) {
    choice = hash(params_.hash, from, to);
  }
  const int out = member(from.node, choice);
  if (params_.separate_switches()) return {out, out};
  return {out, member(to.node, standby ? 0 : hash(params_.switch_hash, from, to))};
}

void Bonding::remove(NodePort member) {
  std::vector<int>& live = bonds_[static_cast<std::size_t>(member.node)].live;
  if (live.empty()) {
    live.resize(static_cast<std::size_t>(members_));
    std::iota(live.begin(), live.end(), 0);
  }
  // With nothing to fail over to, frames go on being lost on the last member.
  if (live.size() > 1) std::erase(live, member.port);
}

std::uint32_t Bonding::hash(HashPolicy policy, SocketAddress from, SocketAddress to) const {
  const std::uint32_t addresses = ip_address(from.node) ^ ip_address(to.node);
  if (policy == HashPolicy::layer3_4) {
    return fold((static_cast<std::uint32_t>(from.port) << 16 | to.port) ^ addresses);
  }
  const auto last_mac_byte = [&](int node) {
    return static_cast<std::uint32_t>(Random(seed_, ip_address(node)).below(256));
  };
  const std::uint32_t layer2 = last_mac_byte(from.node) ^ last_mac_byte(to.node) ^ ipv4_ether_type;
  return policy == HashPolicy::layer2 ? layer2 : fold(layer2 ^ addresses);
}

int Bonding::member(int node, std::uint32_t choice) const {
  const std::vector<int>& live = bonds_[static_cast<std::size_t>(node)].live;
  if (live.empty()) return static_cast<int>(choice % static_cast<std::uint32_t>(members_));
  return live[choice % live.size()];
}

/// A node deals the peers that it sends to round its members as it meets them, and does the same,
/// through its ARP replies, with the peers that send to it.
MemberPair Bonding::balance_by_peer(int from, int to) {
  const std::uint64_t pair =
      static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint32_t>(to);
  const auto [choices, is_new] = peer_choices_.try_emplace(pair);
  if (is_new) {
    choices->second = {bonds_[static_cast<std::size_t>(from)].destinations++,
                       bonds_[static_cast<std::size_t>(to)].sources++};
  }
  return {member(from, choices->second.first), member(to, choices->second.second)};
}

}  // namespace weft
