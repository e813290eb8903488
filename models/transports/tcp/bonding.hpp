#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "models/network/fabric.hpp"
#include "models/transports/tcp/tcp_params.hpp"

namespace weft {

/// One end of a TCP connection.
struct SocketAddress {
  int node = 0;
  std::uint16_t port = 0;
  bool far = false;  // its rank is far from the card
};

/// The ports by which a frame leaves one node and enters another.
struct MemberPair {
  int from = 0;
  int to = 0;

  friend bool operator==(MemberPair, MemberPair) = default;
};

/// The Linux bonding driver of every node, and the trunk at the switch: which links a frame takes.
/// The modes and hashes are those of Linux's Documentation/networking/bonding.rst.
class Bonding {
 public:
  /// `seed` gives the nodes their MAC addresses.
  Bonding(const BondingParams& params, int nodes, int members, std::uint64_t seed);

  /// For the next frame, or offloaded burst of frames.
  MemberPair route(SocketAddress from, SocketAddress to);

  /// The node's link monitor, and its trunk, have found `member` dead.
  void remove(NodePort member);

 private:
  struct Bond {
    std::uint32_t sent = 0;
    std::uint32_t destinations = 0;
    std::uint32_t sources = 0;
    std::vector<int> live;  // empty while all are
  };

  [[nodiscard]] std::uint32_t hash(HashPolicy policy, SocketAddress from, SocketAddress to) const;
  [[nodiscard]] int member(int node, std::uint32_t choice) const;
  MemberPair balance_by_peer(int from, int to);

  BondingParams params_;
  int members_;
  std::uint64_t seed_;
  std::vector<Bond> bonds_;
  std::unordered_map<std::uint64_t, std::pair<std::uint32_t, std::uint32_t>> peer_choices_;
};

}  // namespace weft
