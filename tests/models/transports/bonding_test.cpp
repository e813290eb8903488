#include "models/transports/tcp/bonding.hpp"

#include <doctest/doctest.h>

#include <set>

namespace weft {
namespace {

Bonding three_links(BondMode mode, BondSwitches switches, HashPolicy hash = HashPolicy::layer2) {
  return {{.mode = mode,
           .hash = hash,
           .switches = switches,
           .switch_hash = hash,
           .monitor_interval = {}},
          8,
          3,
          1};
}

/// The links by which 40 connections from node 0 to node 1 leave.
std::size_t links_used(Bonding bond) {
  std::set<int> links;
  for (std::uint16_t port = 40000; port < 40040; ++port) {
    links.insert(bond.route({0, port}, {1, 5000}).from);
  }
  return links.size();
}

TEST_CASE("balance-rr deals a node's frames round its links") {
  Bonding bond = three_links(BondMode::balance_rr, BondSwitches::per_link);
  for (int frame = 0; frame < 7; ++frame) {
    CHECK(bond.route({0}, {1 + frame % 2}) == MemberPair{frame % 3, frame % 3});
  }
}

TEST_CASE("a trunked switch brings a striped stream back to one link") {
  Bonding bond = three_links(BondMode::balance_rr, BondSwitches::trunk);
  const int link = bond.route({0}, {1}).to;
  for (int frame = 1; frame < 7; ++frame)
    CHECK(bond.route({0}, {1}) == MemberPair{frame % 3, link});
}

TEST_CASE("only layer3+4 spreads the connections between two nodes") {
  for (const BondMode mode : {BondMode::balance_xor, BondMode::lacp}) {
    CHECK(links_used(three_links(mode, BondSwitches::trunk, HashPolicy::layer2)) == 1);
    CHECK(links_used(three_links(mode, BondSwitches::trunk, HashPolicy::layer2_3)) == 1);
    CHECK(links_used(three_links(mode, BondSwitches::trunk, HashPolicy::layer3_4)) == 3);
  }
}

TEST_CASE("layer3+4 folds the ports and the addresses") {
  // 0x80001388 ^ 1 ^ 2 = 0x8000138b, which folds to 0x8000938b and then 0x80809318: 1 modulo 3.
  Bonding bond = three_links(BondMode::lacp, BondSwitches::trunk, HashPolicy::layer3_4);
  CHECK(bond.route({0, 0x8000}, {1, 0x1388}) == MemberPair{1, 1});
}

TEST_CASE("balance-alb gives each peer a link, in both directions") {
  Bonding bond = three_links(BondMode::balance_alb, BondSwitches::trunk);
  for (int round = 0; round < 2; ++round) {
    for (int peer = 1; peer <= 4; ++peer) {
      CHECK(bond.route({0}, {peer}).from == (peer - 1) % 3);
      CHECK(bond.route({peer}, {0}).to == (peer - 1) % 3);
    }
  }
}

TEST_CASE("active-backup uses one link until it is found dead") {
  Bonding bond = three_links(BondMode::active_backup, BondSwitches::trunk);
  CHECK(bond.route({0}, {1}) == MemberPair{0, 0});
  bond.remove({0, 0});
  CHECK(bond.route({0}, {1}) == MemberPair{1, 0});
  CHECK(bond.route({1}, {0}) == MemberPair{0, 1});
}

}  // namespace
}  // namespace weft
