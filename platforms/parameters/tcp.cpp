#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

/// Completes the declaration of a key under `network.tcp`.
Spec tcp_key(Spec spec, Owner owner = Owner::host) {
  spec.key = "network.tcp." + spec.key;
  spec.owner = owner;
  spec.applies_to = AppliesTo::tcp;
  return spec;
}

Spec card_key(Spec spec) {
  spec.key = "card." + spec.key;
  return tcp_key(std::move(spec), Owner::adapter);
}

Spec bonding_key(Spec spec) {
  spec.key = "network.bonding." + spec.key;
  spec.applies_to = AppliesTo::tcp;
  return spec;
}

void declare_protocol(Declarations& d, TcpParams& tcp) {
  d.add(tcp.mtu, tcp_key({.key = "mtu",
                          .fallback = "1500",
                          .min = "576",
                          .max = "16KiB",
                          .help = "The largest IP packet in a frame; 9000 for jumbo frames.",
                          .source = "Linux, if_ether.h"}));
  d.add(tcp.timestamps,
        tcp_key(
            {.key = "timestamps",
             .fallback = "true",
             .help = "Whether each frame carries the 12-byte timestamp option (tcp_timestamps)."}));
  d.add(
      tcp.send_buffer,
      tcp_key(
          {.key = "send_buffer",
           .fallback = "4MiB",
           .min = "2KiB",
           .max = "2GiB",
           .help = "Payload that a socket holds until it is acknowledged (tcp_wmem, SO_SNDBUF)."}));
  d.add(tcp.receive_buffer, tcp_key({.key = "receive_buffer",
                                     .fallback = "3MiB",
                                     .min = "2KiB",
                                     .max = "1GiB",
                                     .help = "The largest window that a receiver offers (about "
                                             "half of tcp_rmem or SO_RCVBUF)."}));
  d.add(
      tcp.transmit_queue,
      tcp_key({.key = "transmit_queue",
               .fallback = "128KiB",
               .min = "16KiB",
               .max = "1GiB",
               .help = "What one socket may have waiting at its card (tcp_limit_output_bytes)."}));
  d.add(tcp.initial_window,
        tcp_key({.key = "initial_window",
                 .fallback = "10",
                 .min = "1",
                 .max = "100000",
                 .help = "The congestion window of a new or long idle connection, in frames."}));
}

void declare_recovery(Declarations& d, TcpParams& tcp) {
  d.add(
      tcp.reordering,
      tcp_key(
          {.key = "reordering",
           .fallback = "3",
           .min = "1",
           .max = "100000",
           .help = "How many frames may overtake one before it is taken for lost (tcp_reordering).",
           .source = "Linux, Documentation/networking/bonding.rst"}));
  d.add(tcp.max_reordering, tcp_key({.key = "max_reordering",
                                     .fallback = "300",
                                     .min = "1",
                                     .max = "100000",
                                     .help = "How far a sender raises that number when it sees "
                                             "reordering (tcp_max_reordering)."}));
  d.add(tcp.retransmission_timeout, tcp_key({.key = "retransmission_timeout",
                                             .fallback = "200ms",
                                             .min = "10us",
                                             .max = "120s",
                                             .help = "The first wait for a lost frame that nothing "
                                                     "else reveals; each further wait doubles.",
                                             .source = "Linux, include/net/tcp.h"}));
  d.add(tcp.probe_timeout,
        tcp_key({.key = "probe_timeout",
                 .fallback = "5ms",
                 .max = "120s",
                 .help = "The wait before a tail loss probe; 0 for a kernel that sends none."}));
  d.add(
      tcp.retries,
      tcp_key({.key = "retries",
               .fallback = "15",
               .min = "1",
               .max = "255",
               .help = "Timeouts in a row after which a connection is given up (tcp_retries2)."}));
}

void declare_costs(Declarations& d, StackCosts& costs) {
  d.add(costs.system_call,
        tcp_key({.key = "system_call",
                 .fallback = "500ns",
                 .min = "10ns",
                 .max = "100us",
                 .help = "A core's time for one read or write on a socket, before any data.",
                 .spread = 4}));
  d.add(costs.send,
        tcp_key({.key = "send_time",
                 .fallback = "800ns",
                 .min = "10ns",
                 .max = "100us",
                 .help = "A core's time to send a frame, an offloaded burst or an acknowledgement.",
                 .spread = 4}));
  d.add(
      costs.receive,
      tcp_key(
          {.key = "receive_time",
           .fallback = "800ns",
           .min = "10ns",
           .max = "100us",
           .help =
               "A core's time to take a frame, or frames joined by receive offload, up the stack.",
           .spread = 4}));
  d.add(costs.frame,
        tcp_key({.key = "frame_time",
                 .fallback = "80ns",
                 .min = "1ns",
                 .max = "100us",
                 .help = "The driver's time for each frame received, with offload or without.",
                 .spread = 3}));
  d.add(costs.interrupt, tcp_key({.key = "interrupt_time",
                                  .fallback = "1.5us",
                                  .min = "10ns",
                                  .max = "100us",
                                  .help = "A core's time to enter and leave a card's interrupt."}));
  d.add(costs.out_of_order,
        tcp_key({.key = "out_of_order_time",
                 .fallback = "400ns",
                 .max = "100us",
                 .help = "The further time to receive a frame off TCP's in-order fast path."}));
  d.add(costs.copy_rate,
        tcp_key({.key = "copy_rate",
                 .fallback = "5GB/s",
                 .min = "20MB/s",
                 .max = "200GB/s",
                 .help = "How fast one core copies between a program's buffer and a socket's.",
                 .spread = 4}));
}

void declare_card(Declarations& d, EthernetCardParams& card) {
  d.add(
      card.latency,
      card_key({.key = "latency",
                .fallback = "5us",
                .min = "100ns",
                .max = "1ms",
                .help = "The fixed delay of a frame in both cards, up to the receiver's interrupt.",
                .spread = 4}));
  d.add(card.rate, card_key({.key = "rate",
                             .fallback = "200GB/s",
                             .min = "5MB/s",
                             .max = "10TB/s",
                             .help = "How fast a card moves frames through itself, all ports and "
                                     "both directions together.",
                             .spread = 3}));
  d.add(card.segmentation_offload,
        card_key({.key = "segmentation_offload",
                  .fallback = "true",
                  .help = "Whether the card cuts 64 KiB bursts into frames (TSO)."}));
  d.add(card.receive_offload, card_key({.key = "receive_offload",
                                        .fallback = "true",
                                        .help = "Whether a connection's frames are joined before "
                                                "they go up the stack (GRO, LRO)."}));
  d.add(card.queues,
        card_key({.key = "queues",
                  .fallback = "8",
                  .min = "1",
                  .max = "256",
                  .help = "Receive rings of a port, each with its own interrupt and core (RSS)."}));
  d.add(card.interrupt_gap,
        card_key({.key = "interrupt_gap",
                  .fallback = "8us",
                  .min = "100ns",
                  .max = "10ms",
                  .help = "The least time between two interrupts of a ring (rx-usecs).",
                  .spread = 4}));
  d.add(
      card.bulk_interrupt_gap,
      card_key(
          {.key = "bulk_interrupt_gap",
           .fallback = "100ns",
           .min = "100ns",
           .max = "10ms",
           .help =
               "If longer than interrupt_gap, the gap that adaptive moderation reaches under load.",
           .spread = 3}));
  d.add(
      card.bulk_size,
      card_key(
          {.key = "bulk_size",
           .fallback = "64KiB",
           .min = "64",
           .max = "64MiB",
           .help = "The payload that one interrupt must find for the next gap to be the bulk one.",
           .spread = 5}));
}

/// Linux leaves the wiring to the user. These are the layouts that its documentation describes.
void derive_bonding(ClusterParams& params, Provenance& provenance) {
  BondingParams& bonding = params.tcp.bonding;
  if (!provenance.is_set("network.bonding.switch_hash")) bonding.switch_hash = bonding.hash;
  if (!provenance.is_set("network.bonding.switches")) {
    bonding.switches =
        bonding.mode == BondMode::balance_rr ? BondSwitches::per_link : BondSwitches::trunk;
  }
  if (bonding.enabled() && params.fabric.rails() == 1) {
    provenance.notice(
        "network.bonding has only one port to join; raise network.adapters or network.ports");
  }
}

void check_bonding(const ClusterParams& params, const Provenance& provenance) {
  const BondingParams& bonding = params.tcp.bonding;
  if (bonding.enabled() && params.fabric.transport != Transport::tcp) {
    provenance.refuse({"network.bonding.mode", "network.transport"},
                      "bonding needs network.transport: tcp; set network.bonding.mode to none to "
                      "use the ports as MPI rails");
  }
  const bool needs_one_network =
      bonding.mode == BondMode::lacp || bonding.mode == BondMode::balance_alb;
  if (needs_one_network && bonding.separate_switches()) {
    provenance.refuse({"network.bonding.mode", "network.bonding.switches"},
                      "802.3ad and balance-alb need all of a bond's links on one switch; use "
                      "switches: trunk, or the mode balance-xor");
  }
}

void declare_bonding(Declarations& d, BondingParams& bonding) {
  const std::vector<std::string> hashes = {"layer2", "layer2+3", "layer3+4"};
  d.add(bonding.mode,
        {"none", "balance-rr", "active-backup", "balance-xor", "802.3ad", "balance-alb"},
        bonding_key({.key = "mode",
                     .fallback = "none",
                     .help = "How Linux's bonding driver joins all of a node's ports; with none "
                             "they are MPI rails."}));
  d.add(bonding.hash, hashes,
        bonding_key({.key = "hash",
                     .fallback = "layer2",
                     .help = "What balance-xor and 802.3ad choose a link by (xmit_hash_policy).",
                     .source = "Linux, Documentation/networking/bonding.rst"}));
  d.add(bonding.switches, {"per-link", "trunk"},
        bonding_key(
            {.key = "switches",
             .fallback = "trunk",
             .help = "A switch for each link (the default for balance-rr), or all links on one."}));
  d.add(bonding.switch_hash, hashes,
        bonding_key({.key = "switch_hash",
                     .fallback = "layer2",
                     .help = "What a trunked switch chooses the link to a node by; the default is "
                             "the bond's hash."}));
  d.add(bonding.monitor_interval,
        bonding_key({.key = "monitor_interval",
                     .fallback = "100ms",
                     .max = "1000s",
                     .help = "How long a bond takes to notice a dead link of its own (miimon)."}));
  d.derive(derive_bonding);
  d.check(check_bonding);
}

}  // namespace

void declare_tcp(Declarations& d, ClusterParams& params) {
  declare_protocol(d, params.tcp);
  declare_recovery(d, params.tcp);
  declare_costs(d, params.tcp.costs);
  declare_card(d, params.tcp.card);
  declare_bonding(d, params.tcp.bonding);
}

}  // namespace weft
