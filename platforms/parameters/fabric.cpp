#include "platforms/link_name.hpp"
#include "platforms/parameters/key_section.hpp"
#include "platforms/topology_reader.hpp"

namespace weft {
namespace {

void declare_transport(const KeySection& s, Transport& transport) {
  std::vector<std::string> names;
  for (const TransportModel& model : transport_models()) names.emplace_back(model.name);
  s.choice(transport.row, "network.transport", "infiniband", std::move(names),
           "What MPI runs over: InfiniBand, RDMA on lossless Ethernet, TCP on Ethernet or "
           "InfiniBand, Slingshot, "
           "Omni-Path (CN5000 too) or AWS's EFA.");
  s.d.derive([](ClusterParams& params, Provenance& provenance) {
    const Transport carrier = carrier_of(params.transport, provenance.written("network.link"));
    params.fabric.link_layer = carrier->link;
    params.fabric.flow_control = carrier->flow_control;
  });
}

void declare_links(const KeySection& s, FabricParams& fabric) {
  s.d.structured(
      {.key = "network.link",
       .fallback = "ddr-4x",
       .help = "An InfiniBand generation (sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr, xdr) with a "
               "width (1x, 2x, 4x, 8x, 12x), or a data rate such as 25Gb/s.",
       .mechanism = "Every byte to or from a node crosses its link, which all its ranks share.",
       .remedies = {{.signs = {PathPart::wire, PathPart::queueing}, .rank = 17}},
       .group = ResourceGroup::link_rate},
      [](const Yaml& value, ClusterParams& params) { params.fabric.link_rate = read_link(value); });
  s.add(fabric.adapters, "network.adapters", "1", {"1", "32"}, "Cards in a node.");
  s.add(fabric.ports, "network.ports", "1", {"1", "8"},
        "Cabled ports on a card. They share its slot.");
  s.add(fabric.cable_delay, "network.cable_delay", "15ns", {.max = "1s"},
        "The time along one cable, at about 5 ns a metre.",
        {.mechanism = "Each packet travels along the cables.",
         .remedies = {{.signs = {PathPart::wire, PathPart::handshake}, .rank = 19}},
         .group = ResourceGroup::latency});
  s.choice(fabric.granularity, "network.granularity", "train", {"train", "packet"},
           "Move packets in trains, or one by one, which is the slower reference.");
}

void declare_switches(const KeySection& s, FabricParams& fabric) {
  s.d.part("switch", {.key = "network.switch",
                      .help = "The model of switch. By default, one that suits the link."});
  s.add(fabric.switch_latency, "network.switch.latency", "100ns", {.max = "1s"},
        "From port to port, besides the time to store a packet if the switch does that.",
        {.mechanism = "Each packet passes through the switches.",
         .remedies = {{.signs = {PathPart::wire, PathPart::handshake}, .rank = 18}},
         .group = ResourceGroup::latency});
  s.add(
      fabric.switch_buffer, "network.switch.buffer", "64KiB", {"4KiB", "1GiB"},
      "Each input's buffer for a lane; on Ethernet that drops, each output's queue.",
      {.mechanism = "A switch's buffer fills: on a lossless fabric that holds up other traffic, "
                    "and on Ethernet frames are lost.",
       .remedies = {{.times = 32, .signs = {PathPart::queueing, PathPart::back_off}, .rank = 16}}});
  s.add(fabric.switch_reduces, "network.switch.reduces", "false", {},
        "Whether switches can reduce, as with SHARP.");
  s.add(fabric.congestion_window, "network.switch.congestion_window", "0", {.max = "1GiB"},
        "The data that congestion control lets be under way to one port; 0 is no such control.",
        {.family = "rdma",
         .mechanism = "Congestion control holds back those who send to a port once this much is on "
                      "its way there.",
         .remedies = {{.times = 8, .signs = {PathPart::queueing}, .rank = 24}}});
  s.choice(fabric.forwarding, "network.switch.forwarding", "cut-through",
           {"cut-through", "store-and-forward"},
           "Whether a packet may start to leave a switch before all of it has come in.");
  s.add(fabric.pause, "network.switch.pause", "false", {},
        "Pause frames: a full buffer stops the sender instead of dropping.",
        {.family = "tcp",
         .mechanism =
             "A switch whose buffer is full drops frames, and TCP must notice and send them again.",
         .remedies = {
             {.to = "true", .signs = {PathPart::back_off, PathPart::queueing}, .rank = 24}}});
}

void declare_topology(const KeySection& s, FabricParams& fabric) {
  // These three are read together by declare_wiring's hook, once the nodes and their ports are
  // known.
  const auto read_later = [](const Yaml&, ClusterParams&) {};
  s.d.structured(
      {.key = "network.topology",
       .fallback = "{kind: switch}",
       .help = "How nodes and switches are cabled.",
       .fields = topology_fields(),
       .mechanism =
           "The links between switches carry less than the nodes can send, so flows share them.",
       .remedies = {{.to = "{kind: switch}",
                     .signs = {PathPart::wire, PathPart::queueing},
                     .mechanism =
                         "Messages cross several switches, and share the links between them."}}},
      read_later);
  s.d.structured(
      {.key = "network.degraded",
       .help = "Cables that run at another rate: a list of {node: 3, link: ddr-1x} or "
               "{between: [leaf0, spine1], link: ddr-1x}, each with an optional cable number.",
       .mechanism =
           "A cable runs below the rate of the others, and all that crosses it goes at its pace.",
       .remedies = {{.to = "[]", .signs = {PathPart::wire, PathPart::queueing}, .rank = 15}}},
      read_later);
  s.d.structured(
      {.key = "network.failed",
       .help = "Cables that are out, and routed round: a list of {between: [leaf0, spine1]}, "
               "each with an optional cable number.",
       .mechanism = "The traffic of the cables that are out crowds on to those that are left.",
       .remedies = {{.to = "[]", .signs = {PathPart::wire, PathPart::queueing}, .rank = 15}}},
      read_later);
  s.choice(fabric.rail_layout, "network.rails", "auto", {"auto", "shared", "separate"},
           "Whether a node's ports all join one network, or each joins a copy of it. By default "
           "they share a single switch, and other topologies are copied.");
  s.choice(fabric.routing, "network.routing", "auto",
           {"auto", "minhop", "updn", "ftree", "ecmp", "adaptive"},
           "By default ECMP on Ethernet, and adaptive on Slingshot and EFA; otherwise the "
           "topology's own static routes, or "
           "minhop for a graph.",
           {.mechanism = "Fixed routes put several flows on one link while others lie idle.",
            .remedies = {
                {.to = "adaptive", .signs = {PathPart::wire, PathPart::queueing}, .rank = 15}}});
}

}  // namespace

void declare_fabric(Declarations& d, ClusterParams& params) {
  const KeySection s{d};
  declare_transport(s, params.transport);
  declare_links(s, params.fabric);
  declare_switches(s, params.fabric);
  declare_topology(s, params.fabric);
}

void declare_wiring(Declarations& d) {
  d.derive([](ClusterParams& params, Provenance& provenance) {
    params.fabric.topology = read_topology(params, provenance);
  });
}

}  // namespace weft
