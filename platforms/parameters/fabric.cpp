#include "platforms/link_name.hpp"
#include "platforms/parameters/declarations.hpp"
#include "platforms/topology_reader.hpp"

namespace weft {
namespace {

void declare_links(Declarations& d, FabricParams& fabric) {
  d.add(fabric.transport, {"infiniband", "roce", "tcp"},
        {.key = "network.transport",
         .fallback = "infiniband",
         .help = "What MPI runs over: InfiniBand, RDMA on lossless Ethernet, or TCP on Ethernet."});
  d.structured(
      {.key = "network.link",
       .fallback = "ddr-4x",
       .help = "An InfiniBand generation (sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr, xdr) with a "
               "width (1x, 2x, 4x, 8x, 12x), or a data rate such as 25Gb/s."},
      [](const Yaml& value, ClusterParams& params) { params.fabric.link_rate = read_link(value); });
  d.add(fabric.adapters, {.key = "network.adapters",
                          .fallback = "1",
                          .min = "1",
                          .max = "32",
                          .help = "Cards in a node."});
  d.add(fabric.ports, {.key = "network.ports",
                       .fallback = "1",
                       .min = "1",
                       .max = "8",
                       .help = "Cabled ports on a card. They share its slot."});
  d.add(fabric.cable_delay, {.key = "network.cable_delay",
                             .fallback = "15ns",
                             .max = "1s",
                             .help = "The time along one cable, at about 5 ns a metre."});
  d.add(fabric.granularity, {"train", "packet"},
        {.key = "network.granularity",
         .fallback = "train",
         .help = "Move packets in trains, or one by one, which is the slower reference."});
}

void declare_switches(Declarations& d, FabricParams& fabric) {
  d.part("switch", {.key = "network.switch",
                    .help = "The model of switch. By default, one that suits the link."});
  d.add(fabric.switch_latency,
        {.key = "network.switch.latency",
         .fallback = "100ns",
         .max = "1s",
         .help = "From port to port, besides the time to store a packet if the switch does that."});
  d.add(fabric.switch_buffer,
        {.key = "network.switch.buffer",
         .fallback = "64KiB",
         .min = "4KiB",
         .max = "1GiB",
         .help = "Each input's buffer for a lane; on Ethernet that drops, each output's queue."});
  d.add(fabric.forwarding, {"cut-through", "store-and-forward"},
        {.key = "network.switch.forwarding",
         .fallback = "cut-through",
         .help = "Whether a packet may start to leave a switch before all of it has come in."});
  d.add(fabric.pause, {.key = "network.switch.pause",
                       .fallback = "false",
                       .help = "Pause frames: a full buffer stops the sender instead of dropping.",
                       .applies_to = AppliesTo::tcp});
}

void declare_topology(Declarations& d, FabricParams& fabric) {
  // These three are read together by declare_wiring's hook, once the nodes and their ports are
  // known.
  const auto read_later = [](const Yaml&, ClusterParams&) {};
  d.structured({.key = "network.topology",
                .fallback = "{kind: switch}",
                .help = "How nodes and switches are cabled.",
                .fields = topology_fields()},
               read_later);
  d.structured(
      {.key = "network.degraded",
       .help = "Cables that run at another rate: a list of {node: 3, link: ddr-1x} or "
               "{between: [leaf0, spine1], link: ddr-1x}, each with an optional cable number."},
      read_later);
  d.structured(
      {.key = "network.failed",
       .help = "Cables that are out, and routed round: a list of {between: [leaf0, spine1]}, "
               "each with an optional cable number."},
      read_later);
  d.add(fabric.rail_layout, {"auto", "shared", "separate"},
        {.key = "network.rails",
         .fallback = "auto",
         .help = "Whether a node's ports all join one network, or each joins a copy of it. By "
                 "default they share a single switch, and other topologies are copied."});
  d.add(fabric.routing, {"auto", "minhop", "updn", "ftree", "ecmp", "adaptive"},
        {.key = "network.routing",
         .fallback = "auto",
         .help = "By default ECMP on Ethernet; on InfiniBand, the topology's own static routes, or "
                 "minhop for a graph."});
}

}  // namespace

void declare_fabric(Declarations& d, ClusterParams& params) {
  declare_links(d, params.fabric);
  declare_switches(d, params.fabric);
  declare_topology(d, params.fabric);
}

void declare_wiring(Declarations& d) {
  d.derive([](ClusterParams& params, Provenance& provenance) {
    params.fabric.topology = read_topology(params, provenance);
  });
}

}  // namespace weft
