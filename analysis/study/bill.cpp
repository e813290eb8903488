#include "analysis/study/bill.hpp"

#include <array>
#include <set>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"

namespace weft {
namespace {

struct BillLine {
  const char* parts;
  int count;
  std::optional<double> each;
};

std::array<BillLine, 5> lines_of(const Bill& bill, const PartFigures& each) {
  return {{{"nodes", bill.nodes, each.node},
           {"adapters", bill.adapters, each.adapter},
           {"switches", bill.switches - bill.spines, each.any_switch},
           {"spines", bill.spines, each.spine ? each.spine : each.any_switch},
           {"cables", bill.cables, each.cable}}};
}

}  // namespace

std::optional<double> Bill::total(const PartFigures& each) const {
  if (each.empty()) return std::nullopt;
  double sum = each.fixed.value_or(0);
  for (const BillLine& line : lines_of(*this, each)) sum += line.count * line.each.value_or(0);
  return sum;
}

std::vector<std::string> Bill::left_out(const PartFigures& each) const {
  std::vector<std::string> parts;
  bool itemised = false;
  for (const BillLine& line : lines_of(*this, each)) {
    itemised = itemised || line.each.has_value();
    if (line.count > 0 && !line.each) parts.emplace_back(line.parts);
  }
  if (!itemised) parts.clear();
  return parts;
}

Bill bill_of(const Platform& platform) {
  const FabricParams& fabric = platform.params().fabric;
  const Wiring& wiring = fabric.topology->wiring();
  std::set<int> leaves;
  for (int port = 0; port < wiring.endpoints(); ++port) {
    const int device = wiring.neighbour(port);
    if (device >= wiring.nodes()) leaves.insert(device);
  }
  return {.nodes = wiring.nodes(),
          .adapters = wiring.nodes() * fabric.adapters,
          .switches = wiring.switches(),
          .spines = wiring.switches() - static_cast<int>(leaves.size()),
          .cables = wiring.cables()};
}

}  // namespace weft
