#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "models/network/layouts.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

/// A switch has its ports down first, then its ports up. The children below a row of peers number
/// their uplinks on from one child to the next, and deal them round the peers. Endpoints are
/// counted by their seats, which are the leaves' ports down, in order.
struct TreeSwitch {
  int first_endpoint = 0;  // below it
  int end_endpoint = 0;
  int child_span = 1;  // endpoints below each child
  int child_uplinks = 1;
  int child_stride = 1;
  int peers = 1;
  int place = 0;  // among its peers
  int down = 0;
  int up = 0;
  int stride = 1;  // the product of the uplink counts of the levels below

  /// The first port that leads to `child`.
  [[nodiscard]] int first_port(int child) const {
    return divide_up(child * child_uplinks - place, peers);
  }
};

/// Destination-mod-k routing, which is what OpenSM's ftree engine arrives at on a regular tree:
/// each destination has a way down of its own, so that shift patterns do not collide.
class FatTreeRouter final : public Router {
 public:
  FatTreeRouter(std::vector<TreeSwitch> switches, std::vector<int> seats)
      : switches_(std::move(switches)), seats_(std::move(seats)) {}

  [[nodiscard]] Hop next(Position at) const override {
    at.endpoint = seats_[static_cast<std::size_t>(at.endpoint)];
    const TreeSwitch& here = switches_[static_cast<std::size_t>(at.device)];
    if (!is_below(here, at)) return {here.down + at.endpoint / here.stride % here.up};
    const int child = (at.endpoint - here.first_endpoint) / here.child_span;
    if (here.peers == here.child_uplinks) return {child};
    const int uplink = at.endpoint / here.child_stride % here.child_uplinks;
    const int own_cable = child * here.child_uplinks + uplink;
    if (own_cable % here.peers == here.place) return {own_cable / here.peers};
    const int first = here.first_port(child);
    return {first + uplink % (here.first_port(child + 1) - first)};
  }

  void add_choices(Position at, std::vector<Hop>& hops) const override {
    at.endpoint = seats_[static_cast<std::size_t>(at.endpoint)];
    const TreeSwitch& here = switches_[static_cast<std::size_t>(at.device)];
    int first = here.down;
    int end = here.down + here.up;
    if (is_below(here, at)) {
      const int child = (at.endpoint - here.first_endpoint) / here.child_span;
      first = here.first_port(child);
      end = here.first_port(child + 1);
    }
    for (int port = first; port < end; ++port) hops.push_back({port});
  }

 private:
  static bool is_below(const TreeSwitch& here, Position at) {
    return at.endpoint >= here.first_endpoint && at.endpoint < here.end_endpoint;
  }

  std::vector<TreeSwitch> switches_;
  std::vector<int> seats_;  // of each endpoint
};

void check_fit(std::string_view what, int down, int up, int switch_ports) {
  if (switch_ports == 0 || (down > 0 && up > 0 && down + up <= switch_ports)) return;
  throw InputError(
      fmt::format("{} with {} cables down and {} up does not fit a switch of {} ports; lower those "
                  "figures, or raise switch_ports",
                  what, std::max(down, 1), std::max(up, 1), switch_ports));
}

/// Fills in what the user left open, for a full tree where there is a choice.
FatTreeShape completed(FatTreeShape shape, NodeSet nodes) {
  const int ports = shape.switch_ports;
  const bool has_rails = shape.rails && nodes.ports > 1;
  const bool one_would_do = !has_rails && nodes.ports_for(nodes.count) <= ports;
  if (has_rails) nodes.ports = 1;  // on any one leaf
  if (shape.nodes_per_leaf == 0) {
    if (ports == 0) throw InputError("a fat tree needs nodes_per_leaf or switch_ports");
    const int down = shape.uplinks != 0 ? ports - shape.uplinks : ports / 2;
    shape.nodes_per_leaf = one_would_do ? nodes.count : down * nodes.split / nodes.ports;
  }
  const int down = nodes.ports_for(shape.nodes_per_leaf);
  if (nodes.count <= shape.nodes_per_leaf && one_would_do) {
    return {.nodes_per_leaf = nodes.count, .switch_ports = ports};
  }
  if (shape.uplinks == 0) shape.uplinks = ports != 0 ? std::min(down, ports - down) : down;
  check_fit("a leaf", down, shape.uplinks, ports);
  return shape;
}

class TreeBuilder {
 public:
  TreeBuilder(NodeSet nodes, const FatTreeShape& shape)
      : shape_(completed(shape, nodes)), wiring_(unwired(nodes)) {
    const int group = shape_.nodes_per_leaf;
    const int down = shape_.rails ? group : group * nodes.ports;
    for (int node = 0; node < nodes.count; ++node) {
      for (int port = 0; port < nodes.ports; ++port) {
        seats_.push_back(shape_.rails ? (node / group * nodes.ports + port) * group + node % group
                                      : node * nodes.ports + port);
      }
    }
    const int end = seats_.back() + 1;
    std::vector<int> leaves;
    for (int first = 0; first < end; first += down) {
      leaves.push_back(add(0, {.first_endpoint = first,
                               .end_endpoint = std::min(first + down, end),
                               .down = down,
                               .up = shape_.uplinks}));
    }
    for (int endpoint = 0; const int seat : seats_)
      wiring_.connect(endpoint++, wiring_.first_port(leaves.front() + seat / down) + seat % down);
    if (shape_.uplinks > 0) join(1, leaves);
  }

  Layout finish() && {
    return {std::move(wiring_),
            std::make_shared<FatTreeRouter>(std::move(switches_), std::move(seats_))};
  }

 private:
  int add(std::size_t level, const TreeSwitch& added) {
    static constexpr std::array names{"leaf", "spine", "core"};
    added_at_level_.resize(std::max(added_at_level_.size(), level + 1));
    const int number = added_at_level_[level]++;
    switches_.push_back(added);
    return wiring_.add_switch(added.down + added.up,
                              level < names.size() ? fmt::format("{}{}", names[level], number)
                                                   : fmt::format("tier{}-{}", level + 1, number));
  }

  [[nodiscard]] const TreeSwitch& at(int device) const {
    return switches_[static_cast<std::size_t>(device - wiring_.nodes())];
  }

  /// Adds `peers` switches, each with `up` uplinks, and cables `children` to them.
  std::vector<int> add_row(std::size_t level, std::span<const int> children, int peers, int up) {
    const TreeSwitch first = at(children.front());
    const auto count = static_cast<int>(children.size());
    Wiring::check_ports(std::int64_t{count} * first.up);
    TreeSwitch parent{.first_endpoint = first.first_endpoint,
                      .end_endpoint = at(children.back()).end_endpoint,
                      .child_span = first.end_endpoint - first.first_endpoint,
                      .child_uplinks = first.up,
                      .child_stride = first.stride,
                      .peers = peers,
                      .up = up,
                      .stride = first.stride * first.up};
    std::vector<int> row;
    for (; parent.place < peers; ++parent.place) {
      parent.down = parent.first_port(count);
      row.push_back(add(level, parent));
    }
    int cable = 0;
    for (const int child : children) {
      for (int port = wiring_.end_port(child) - first.up; port < wiring_.end_port(child); ++port) {
        wiring_.connect(port, wiring_.first_port(row.front() + cable % peers) + cable / peers);
        ++cable;
      }
    }
    return row;
  }

  /// The fewest switches that take all the children's uplinks, unless the user asked for more.
  [[nodiscard]] int top_switches(int children, int uplinks) const {
    const int ports = shape_.switch_ports;
    const int fewest = ports == 0 ? 1 : divide_up(children * uplinks, ports);
    if (shape_.spines == 0) return ports == 0 ? uplinks : fewest;
    if (shape_.spines < fewest || shape_.spines > uplinks) {
      throw InputError(
          fmt::format("spines must be from {} to {}, for {} switches with {} uplinks each", fewest,
                      uplinks, children, uplinks));
    }
    return shape_.spines;
  }

  /// Builds all that lies above `children`. If one row cannot reach them all, they are put in pods,
  /// and the switches that have the same place in each pod are joined in turn.
  void join(std::size_t level, const std::vector<int>& children) {
    const int ports = shape_.switch_ports;
    const int uplinks = at(children.front()).up;
    const auto count = static_cast<int>(children.size());
    int down = level == 1 ? shape_.leaves_per_pod : 0;
    int up = level == 1 ? shape_.pod_uplinks : 0;
    if ((ports == 0 || count <= ports) && (down == 0 || count <= down)) {
      add_row(level, children, top_switches(count, uplinks), 0);
      return;
    }
    if (down == 0) down = up != 0 ? ports - up : ports / 2;
    if (up == 0) up = ports != 0 ? std::min(down, ports - down) : down;
    check_fit("a pod's switch", down, up, ports);
    std::vector<std::vector<int>> columns(static_cast<std::size_t>(uplinks));
    for (std::span<const int> rest = children; !rest.empty();) {
      const std::size_t size = std::min(rest.size(), static_cast<std::size_t>(down));
      const std::vector<int> row = add_row(level, rest.first(size), uplinks, up);
      for (std::size_t place = 0; place < row.size(); ++place) columns[place].push_back(row[place]);
      rest = rest.subspan(size);
    }
    for (const std::vector<int>& column : columns) join(level + 1, column);
  }

  FatTreeShape shape_;
  Wiring wiring_;
  std::vector<TreeSwitch> switches_;
  std::vector<int> seats_;
  std::vector<int> added_at_level_;
};

}  // namespace

Layout fat_tree(NodeSet nodes, FatTreeShape shape) {
  if (shape.switch_ports != 0 && shape.switch_ports < 4) {
    throw InputError("a fat tree needs switch_ports of at least 4");
  }
  if (shape.pod_uplinks != 0 && shape.leaves_per_pod == 0 && shape.switch_ports == 0) {
    throw InputError("pod_uplinks needs leaves_per_pod or switch_ports, to say how large a pod is");
  }
  return TreeBuilder(nodes, shape).finish();
}

}  // namespace weft
