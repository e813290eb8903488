#include <fmt/core.h>

#include <algorithm>

#include "models/network/layouts.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

/// Groups of fully connected switches, with the same number of global cables between each two
/// groups (Kim, Dally, Scott and Abts, 2008). A switch's ports are its nodes', then one for each
/// switch of its group, then its global ones. A group's global cables have slots that are dealt
/// round its switches. Each global cable moves a train up a lane, and so does each step of a detour
/// within a group, so no credit loop can close.
class DragonflyRouter final : public Router {
 public:
  DragonflyRouter(int down, const DragonflyShape& shape, int groups)
      : down_(down),
        group_size_(shape.switches_per_group),
        groups_(groups),
        detours_in_group_(shape.detours_in_group),
        cables_per_pair_(groups == 1 ? 0 : group_size_ * shape.global_links / (groups - 1)) {}

  [[nodiscard]] Hop next(Position at) const override {
    const int target = at.endpoint / down_;
    if (target == at.device) return {at.endpoint % down_};
    const int offset = group_offset(at);
    if (offset == 0)
      return {local_port(target % group_size_), detours_in_group_ && at.lane > 0 ? 2 : at.lane};
    const int slot = at.endpoint % cables_per_pair_ * (groups_ - 1) + offset - 1;
    if (slot % group_size_ != at.device % group_size_) {
      return {local_port(slot % group_size_), at.lane};
    }
    return {global_port(slot), at.lane + 1};
  }

  /// In its first group a train may leave by any global cable of the switch that it is at. If
  /// that is its last group too, it may go by way of any other switch.
  void add_choices(Position at, std::vector<Hop>& hops) const override {
    hops.push_back(next(at));
    const int offset = group_offset(at);
    if (at.lane > 0) return;
    const int usual = hops.back().port;
    if (offset == 0) {
      for (int step = 1; step < group_size_ && detours_in_group_ && usual >= down_; ++step) {
        const int port = local_port((at.device + step) % group_size_);
        if (port != usual) hops.push_back({port, 1, true});
      }
      return;
    }
    for (int slot = at.device % group_size_; slot < slots(); slot += group_size_) {
      if (global_port(slot) != usual) hops.push_back({global_port(slot), 1, reach(slot) != offset});
    }
  }

  [[nodiscard]] int lanes() const override { return 3; }

  [[nodiscard]] int slots() const { return cables_per_pair_ * (groups_ - 1); }
  /// How many groups further on the cable in `slot` leads.
  [[nodiscard]] int reach(int slot) const { return slot % (groups_ - 1) + 1; }
  /// The slot at the cable's other end.
  [[nodiscard]] int far_slot(int slot) const { return slot + groups_ - 2 * reach(slot); }
  [[nodiscard]] int local_port(int place) const { return down_ + place; }
  [[nodiscard]] int global_port(int slot) const { return down_ + group_size_ + slot / group_size_; }

 private:
  [[nodiscard]] int group_offset(Position at) const {
    return (at.endpoint / down_ / group_size_ - at.device / group_size_ + groups_) % groups_;
  }

  int down_;
  int group_size_;
  int groups_;
  bool detours_in_group_;
  int cables_per_pair_;
};

/// Fills in what the user left open with Kim's balance: twice as many switches in a group as there
/// are nodes, or global cables, on a switch.
DragonflyShape completed_dragonfly(DragonflyShape given, int nodes) {
  for (int size = 1;; ++size) {
    DragonflyShape shape = given;
    if (shape.nodes_per_switch == 0) shape.nodes_per_switch = size;
    if (shape.switches_per_group == 0) shape.switches_per_group = 2 * size;
    if (shape.global_links == 0) shape.global_links = size;
    const std::int64_t group_size = shape.switches_per_group;
    const std::int64_t room =
        shape.nodes_per_switch * group_size * (group_size * shape.global_links + 1);
    if (room >= nodes) return shape;
    if (given.nodes_per_switch != 0 && given.switches_per_group != 0 && given.global_links != 0) {
      throw InputError(
          fmt::format("this dragonfly holds at most {} nodes, not {}; raise "
                      "nodes_per_switch, switches_per_group or global_links",
                      room, nodes));
    }
  }
}

}  // namespace

Layout dragonfly(NodeSet nodes, DragonflyShape shape) {
  shape = completed_dragonfly(shape, nodes.count);
  const int group_size = shape.switches_per_group;
  const int groups = divide_up(divide_up(nodes.count, shape.nodes_per_switch), group_size);
  const int down = shape.nodes_per_switch * nodes.ports;
  const int ports = down + group_size + shape.global_links;
  Wiring::check_ports(std::int64_t{groups} * group_size * ports);
  const auto router = std::make_shared<DragonflyRouter>(down, shape, groups);

  Wiring wiring = unwired(nodes);
  for (int number = 0; number < groups * group_size; ++number) {
    wiring.add_switch(ports, fmt::format("group{}-{}", number / group_size, number % group_size));
  }
  attach_nodes(wiring, down);
  const auto first_port = [&](int group, int place) {
    return wiring.first_port(nodes.count + group * group_size + place % group_size);
  };
  for (int group = 0; group < groups; ++group) {
    for (int place = 0; place < group_size; ++place) {
      for (int other = 0; other < place; ++other) {
        wiring.connect(first_port(group, place) + router->local_port(other),
                       first_port(group, other) + router->local_port(place));
      }
    }
    for (int slot = 0; slot < router->slots(); ++slot) {
      const int far_group = group + router->reach(slot);
      if (far_group >= groups) continue;  // cabled from its other end
      const int far_slot = router->far_slot(slot);
      wiring.connect(first_port(group, slot) + router->global_port(slot),
                     first_port(far_group, far_slot) + router->global_port(far_slot));
    }
  }
  return {std::move(wiring), router};
}

}  // namespace weft
