#include "platforms/parameters/key_section.hpp"

namespace weft {
namespace {

constexpr std::string_view stack_family = "tcp";

void declare_tcp_protocol(const KeySection& s, TcpParams& tcp) {
  s.add(tcp.mtu, "mtu", "1500", {"576", "16KiB"},
        "The largest IP packet in a frame; 9000 for jumbo frames.",
        {.source = "Linux, if_ether.h",
         .mechanism =
             "Each frame costs headers on the wire and work on a core; jumbo frames are fewer.",
         .remedies = {{.to = "9000", .rank = 23}}});
  s.add(tcp.frame_overhead, "frame_overhead", "38", {.max = "1KiB"},
        "What the link adds to each IP packet.",
        {.source =
             "IEEE 802.3: a preamble of 8 bytes, a header of 14, a checksum of 4 and a gap of 12"});
  s.add(tcp.timestamps, "timestamps", "true", {},
        "Whether each frame carries the 12-byte timestamp option (tcp_timestamps).");
  s.add(tcp.send_buffer, "send_buffer", "4MiB", {"2KiB", "2GiB"},
        "Payload that a socket holds until it is acknowledged (tcp_wmem, SO_SNDBUF).",
        {.mechanism = "A socket holds only this much until it is acknowledged, so the sender waits "
                      "a round trip for each bufferful.",
         .remedies = {{.times = 32, .rank = 22}}});
  s.add(tcp.receive_buffer, "receive_buffer", "3MiB", {"2KiB", "1GiB"},
        "The largest window that a receiver offers (about half of tcp_rmem or SO_RCVBUF).",
        {.mechanism = "The receiver's window lets only this much be under way, so the sender waits "
                      "a round trip for each windowful.",
         .remedies = {{.times = 32, .rank = 22}}});
  s.add(tcp.transmit_queue, "transmit_queue", "128KiB", {"16KiB", "1GiB"},
        "What one socket may have waiting at its card (tcp_limit_output_bytes).");
  s.add(tcp.initial_window, "initial_window", "10", {"1", "100000"},
        "The congestion window of a new or long idle connection, in frames.");
}

void declare_recovery(const KeySection& s, TcpParams& tcp) {
  s.add(tcp.reordering, "reordering", "3", {"1", "100000"},
        "How many frames may overtake one before it is taken for lost (tcp_reordering).",
        {.source = "Linux, Documentation/networking/bonding.rst",
         .mechanism = "Frames that overtake each other are taken for losses, so TCP sends them "
                      "again and slows down.",
         .remedies = {{.to = "127", .rank = 25}}});
  s.add(tcp.max_reordering, "max_reordering", "300", {"1", "100000"},
        "How far a sender raises that number when it sees reordering (tcp_max_reordering).");
  s.add(
      tcp.max_burst, "max_burst", "0", {"0", "100000"},
      "While frames are out of order, the window is cut to those under way and this many; 0 is "
      "never.",
      {.source = "Linux 6.1, net/ipv4/tcp_input.c, which makes no such cut",
       .mechanism =
           "While frames are out of order, an old kernel cuts its window at each acknowledgement.",
       .remedies = {{.to = "0", .rank = 25}}});
  s.add(tcp.retransmission_timeout, "retransmission_timeout", "200ms", {"10us", "120s"},
        "The first wait for a lost frame that nothing else reveals; each further wait doubles.",
        {.source = "Linux, include/net/tcp.h",
         .mechanism =
             "When the last frames of a burst are lost, nothing shows it until this timer ends.",
         .remedies = {{.to = "1ms", .signs = {PathPart::back_off}, .rank = 24}}});
  s.add(tcp.probe_timeout, "probe_timeout", "5ms", {.max = "120s"},
        "The wait before a tail loss probe; 0 for a kernel that sends none.");
  s.add(tcp.retries, "retries", "15", {"1", "255"},
        "Timeouts in a row after which a connection is given up (tcp_retries2).");
}

void declare_costs(const KeySection& s, StackCosts& costs) {
  s.add(costs.system_call, "system_call", "500ns", {"10ns", "100us"},
        "A core's time for one read or write on a socket, before any data.",
        {.spread = 4,
         .mechanism = "Each read and write is a system call.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 29}},
         .group = ResourceGroup::library_speed});
  s.add(costs.poll, "poll_time", "0s", {.max = "100us"},
        "What each open socket adds to a round of the library's polling; 0 if it uses epoll.",
        {.mechanism = "To find an arrival, the library has the kernel look at every open socket.",
         .remedies = {{.to = "0s", .signs = {PathPart::overhead}, .rank = 29}}});
  s.add(
      costs.loopback_return, "loopback_return", "0.5", {"0", "10"},
      "How long a write to the loopback device goes on once its data can be read, as a share of "
      "its fixed time until then.",
      {.source = "measured on an EPYC guest, where an exchange takes 2.5 to 3 us more than half a "
                 "ping-pong"});
  s.add(costs.send, "send_time", "800ns", {"10ns", "100us"},
        "A core's time to send a frame, an offloaded burst or an acknowledgement.",
        {.spread = 4,
         .mechanism = "The sender's core takes each frame or burst down the stack.",
         .remedies = {{.signs = {PathPart::overhead, PathPart::copy}, .rank = 29}},
         .group = ResourceGroup::message_rate});
  s.add(costs.receive, "receive_time", "800ns", {"10ns", "100us"},
        "A core's time to take a frame, or frames joined by receive offload, up the stack.",
        {.spread = 4,
         .mechanism = "The receiver's core takes each frame or burst up the stack.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 29}},
         .group = ResourceGroup::message_rate});
  s.add(costs.frame, "frame_time", "80ns", {"1ns", "100us"},
        "The driver's time for each frame received, with offload or without.",
        {.spread = 3, .group = ResourceGroup::message_rate});
  s.add(costs.interrupt, "interrupt_time", "1.5us", {"10ns", "100us"},
        "A core's time to enter and leave a card's interrupt.",
        {.group = ResourceGroup::message_rate});
  s.add(costs.out_of_order, "out_of_order_time", "400ns", {.max = "100us"},
        "The further time to receive a frame off TCP's in-order fast path.",
        {.mechanism = "Frames that arrive out of order miss TCP's fast path.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 29}}});
  s.add(costs.copy_rate, "copy_rate", "5GB/s", {"20MB/s", "200GB/s"},
        "How fast one core copies between a program's buffer and a socket's.",
        {.spread = 4,
         .mechanism = "A core copies each byte to or from the socket.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 28}},
         .group = ResourceGroup::copy_rate});
}

void declare_card(const KeySection& s, EthernetCardParams& card) {
  s.add(card.latency, "latency", "5us", {"100ns", "1ms"},
        "The fixed delay of a frame in both cards, up to the receiver's interrupt.",
        {.spread = 4,
         .mechanism = "Each frame passes through two cards.",
         .remedies = {{.signs = {PathPart::adapter, PathPart::handshake}, .rank = 27}},
         .group = ResourceGroup::latency});
  s.add(card.rate, "rate", "200GB/s", {"5MB/s", "10TB/s"},
        "How fast a card moves frames through itself, all ports and both directions together.",
        {.spread = 3,
         .mechanism = "The card moves frames no faster than this.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 27}},
         .group = ResourceGroup::adapter_rate});
  s.add(card.frame_gap, "frame_gap", "0s", {.max = "1ms"},
        "One over the frames that it moves a second, likewise; 0 is no limit.",
        {.mechanism = "The card handles only so many frames a second, for all its ranks together.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 27}},
         .group = ResourceGroup::message_rate});
  s.add(card.flow_rate, "flow_rate", "unlimited", {"1MB/s"},
        "The most that one connection may send, headers included, as a cloud limits it.",
        {.spread = 1.5,
         .mechanism = "The provider holds each connection to this rate, whatever the link.",
         .remedies = {{.times = 16, .signs = {PathPart::adapter}, .rank = 25}}});
  s.add(card.flow_burst, "flow_burst", "256KiB", {"16KiB", "1GiB"},
        "What a connection that has been idle may send before flow_rate holds it back.",
        {.spread = 4});
  s.add(card.segmentation_offload, "segmentation_offload", "true", {},
        "Whether the card cuts 64 KiB bursts into frames (TSO).",
        {.mechanism = "Without offload, a core sends each frame by itself.",
         .remedies = {{.to = "true", .rank = 26}}});
  s.add(card.receive_offload, "receive_offload", "true", {},
        "Whether a connection's frames are joined before they go up the stack (GRO, LRO).",
        {.mechanism = "Without offload, a core takes each frame up the stack by itself.",
         .remedies = {{.to = "true", .rank = 26}}});
  s.add(card.queues, "queues", "8", {"1", "256"},
        "Receive rings of a port, each with its own interrupt and core (RSS).");
  s.add(card.interrupt_gap, "interrupt_gap", "8us", {"100ns", "10ms"},
        "The least time between two interrupts of a ring (rx-usecs).",
        {.spread = 4,
         .mechanism = "The card holds arrivals back so as to interrupt less often.",
         .remedies = {{.to = "1us", .signs = {PathPart::adapter}, .rank = 25}}});
  s.add(card.bulk_interrupt_gap, "bulk_interrupt_gap", "100ns", {"100ns", "10ms"},
        "If longer than interrupt_gap, the gap that adaptive moderation reaches under load.",
        {.spread = 3,
         .mechanism =
             "Under load the card holds arrivals back for longer, so as to interrupt less often.",
         .remedies = {{.to = "100ns", .signs = {PathPart::adapter}, .rank = 25}}});
  s.add(card.bulk_size, "bulk_size", "64KiB", {"64", "64MiB"},
        "The payload that one interrupt must find for the next gap to be the bulk one.",
        {.spread = 5});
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
  if (bonding.enabled() && params.transport->family != stack_family) {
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

void declare_bonding(const KeySection& s, BondingParams& bonding) {
  const std::vector<std::string> hashes = {"layer2", "layer2+3", "layer3+4"};
  s.choice(bonding.mode, "mode", "none",
           {"none", "balance-rr", "active-backup", "balance-xor", "802.3ad", "balance-alb"},
           "How Linux's bonding driver joins all of a node's ports; with none they are MPI rails.",
           {.mechanism = "The bond's mode decides whether a stream uses one link, or all of them "
                         "at the price of frames that overtake each other."});
  s.choice(bonding.hash, "hash", "layer2", hashes,
           "What balance-xor and 802.3ad choose a link by (xmit_hash_policy).",
           {.source = "Linux, Documentation/networking/bonding.rst",
            .mechanism = "A bond picks one link for each value of its hash, so flows that hash "
                         "alike share a link while the others idle."});
  s.choice(bonding.switches, "switches", "trunk", {"per-link", "trunk"},
           "A switch for each link (the default for balance-rr), or all links on one.");
  s.choice(bonding.switch_hash, "switch_hash", "layer2", hashes,
           "What a trunked switch chooses the link to a node by; the default is the bond's hash.");
  s.add(bonding.monitor_interval, "monitor_interval", "100ms", {.max = "1000s"},
        "How long a bond takes to notice a dead link of its own (miimon).");
  s.d.derive(derive_bonding);
  s.d.check(check_bonding);
}

}  // namespace

void declare_tcp(Declarations& d, ClusterParams& params) {
  const KeySection stack{d, "network.tcp.", Owner::host, stack_family};
  declare_tcp_protocol(stack, params.tcp);
  declare_recovery(stack, params.tcp);
  declare_costs(stack, params.tcp.costs);
  declare_card({d, "network.tcp.card.", Owner::adapter, stack_family}, params.tcp.card);
  declare_bonding({d, "network.bonding.", Owner::host, stack_family}, params.tcp.bonding);
}

}  // namespace weft
