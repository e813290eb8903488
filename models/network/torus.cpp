#include <fmt/core.h>

#include <algorithm>

#include "models/network/layouts.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

/// Dimension-order routing, the shorter way round each ring. A train takes lane 1 while it has yet
/// to cross its ring's dateline, which breaks the ring's credit loop (Dally and Seitz, 1987).
/// After the nodes' ports, a switch has one port forwards and one backwards for each dimension.
class TorusRouter final : public Router {
 public:
  TorusRouter(std::vector<int> dimensions, int endpoints_per_switch)
      : dimensions_(std::move(dimensions)), endpoints_per_switch_(endpoints_per_switch) {}

  [[nodiscard]] Hop next(Position at) const override {
    int here = at.device;
    int there = at.endpoint / endpoints_per_switch_;
    int port = endpoints_per_switch_;
    for (const int size : dimensions_) {
      const int from = here % size;
      const int to = there % size;
      if (from != to) {
        const int ahead = (to - from + size) % size;
        // Half way round, even destinations are reached forwards and odd ones backwards.
        const bool forwards = size == 2 || 2 * ahead < size || (2 * ahead == size && to % 2 == 0);
        const bool wraps = forwards ? to < from : to > from;
        return {port + (forwards ? 0 : 1), wraps ? 1 : 0};
      }
      here /= size;
      there /= size;
      port += 2;
    }
    return {at.endpoint % endpoints_per_switch_};
  }

  [[nodiscard]] int lanes() const override { return 2; }

 private:
  std::vector<int> dimensions_;
  int endpoints_per_switch_;
};

/// The smallest box with sides that differ by at most one and room for `switches`.
std::vector<int> near_cube(int switches) {
  std::vector<int> sides{1, 1, 1};
  for (std::size_t side = 0; sides[0] * sides[1] * sides[2] < switches; ++side) ++sides[side % 3];
  return sides;
}

}  // namespace

Layout torus(NodeSet nodes, TorusShape shape) {
  const int nodes_per_switch = std::max(1, shape.nodes_per_switch);
  const int needed = divide_up(nodes.count, nodes_per_switch);
  if (shape.dimensions.empty()) shape.dimensions = near_cube(needed);
  const int down = nodes_per_switch * nodes.ports;
  const int ports = down + 2 * static_cast<int>(shape.dimensions.size());
  int switches = 1;
  for (const int size : shape.dimensions) {
    Wiring::check_ports(std::int64_t{switches} * size * ports);
    switches *= size;
  }
  if (switches < needed) {
    throw InputError(fmt::format(
        "a torus of {} switches holds {} nodes, not {}; raise dimensions or nodes_per_switch",
        switches, switches * nodes_per_switch, nodes.count));
  }

  Wiring wiring = unwired(nodes);
  for (int number = 0; number < switches; ++number) {
    wiring.add_switch(ports, fmt::format("switch{}", number));
  }
  attach_nodes(wiring, down);
  int stride = 1;
  int forwards = down;
  for (const int size : shape.dimensions) {
    for (int number = 0; number < switches && size > 1; ++number) {
      const int place = number / stride % size;
      if (size == 2 && place == 1) continue;  // a ring of two is one cable
      const int next = number + ((place + 1) % size - place) * stride;
      wiring.connect(wiring.first_port(nodes.count + number) + forwards,
                     wiring.first_port(nodes.count + next) + forwards + (size == 2 ? 0 : 1));
    }
    stride *= size;
    forwards += 2;
  }
  return {std::move(wiring), std::make_shared<TorusRouter>(std::move(shape.dimensions), down)};
}

}  // namespace weft
