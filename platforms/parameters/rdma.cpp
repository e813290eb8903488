#include <fmt/core.h>

#include "platforms/parameters/key_section.hpp"

namespace weft {
namespace {

constexpr std::string_view adapter_family = "rdma";
constexpr std::string_view onload_kin = "omni-path";

/// Giving a platform a faster link leaves it its card and slot, which is easily forgotten.
void notice_slow_parts(ClusterParams& params, Provenance& provenance) {
  if (params.transport->family != adapter_family) return;
  const Rate link = params.fabric.link_rate;
  const auto compare = [&](Rate rate, const char* what, const char* key) {
    if (rate.scaled(1.5) > link) return;
    provenance.notice(fmt::format("{} {}, well below the link's {}; see {}", what, to_text(rate),
                                  to_text(link), key));
  };
  compare(params.rdma.stream_rate, "the adapter sends a stream at up to", "network.adapter");
  if (!provenance.is_set("nodes.bus")) {
    compare(params.host.bus.rate, "the default slot carries", "nodes.bus");
  }
}

void notice_idle_inline_limit(ClusterParams& params, Provenance& provenance) {
  if (params.transport->kin != onload_kin || !provenance.is_set("mpi.inline_limit")) return;
  provenance.notice(
      fmt::format("mpi.inline_limit has no effect over {}, where PIO ends at mpi.zero_copy_from",
                  params.transport->name));
}

void check_rendezvous(const ClusterParams& params, const Provenance& provenance) {
  const Rendezvous kind = params.mpi.network.rendezvous;
  const bool put = kind == Rendezvous::put;
  if (kind == Rendezvous::copy || (put ? params.rdma.puts : params.rdma.gets)) return;
  provenance.refuse({"mpi.rendezvous", put ? "network.adapter.puts" : "network.adapter.gets"},
                    fmt::format("the adapter {} cannot {}; set mpi.rendezvous to copy",
                                provenance.written("network.adapter").text(), put ? "put" : "get"));
}

}  // namespace

void declare_rdma(Declarations& d, ClusterParams& params) {
  RdmaParams& rdma = params.rdma;
  const KeySection s{d, "network.adapter.", Owner::adapter, adapter_family};
  d.part("adapter", {.key = "network.adapter",
                     .help = "The network card; if not named, one that suits the link."});
  s.add(rdma.latency, "latency", "250ns", {"1ns", "100us"},
        "Through the sending and the receiving adapter together.",
        {.spread = 2.5,
         .mechanism = "Each packet passes through two adapters.",
         .remedies = {{.signs = {PathPart::adapter, PathPart::handshake}, .rank = 19}},
         .group = ResourceGroup::latency});
  // Four million short writes a second; the two public logs of HDR that were seen have 2.8 million.
  s.add(rdma.post_time, "post_time", "190ns", {"1ns", "100us"},
        "What a work request costs a core after its doorbell, without MPI; a library's own costs "
        "include it.",
        {.family = "verbs",
         .spread = 2.5,
         .mechanism = "One core can post only so many work requests a second.",
         .group = ResourceGroup::library_speed});
  s.add(rdma.request_time, "request_time", "40ns", {"0.1ns", "100us"},
        "What each work request costs its own queue pair.",
        {.spread = 3,
         .mechanism = "The adapter takes a fixed time over each message of a connection.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 20}},
         .group = ResourceGroup::message_rate});
  s.add(rdma.receive_time, "receive_time", "400ns", {.max = "100us"},
        "What each packet that arrives for a rank takes of its one queue.",
        {.family = "efa", .group = ResourceGroup::message_rate});
  s.add(rdma.message_gap, "message_gap", "9ns", {"0.1ns", "100us"},
        "One over the message rate of the whole card, each way.",
        {.spread = 1.5,
         .mechanism =
             "The adapter handles only so many messages a second, for all its ranks together.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 19}},
         .group = ResourceGroup::message_rate});
  s.add(rdma.fetch_time, "fetch_time", "150ns", {"1ns", "100us"},
        "Starting the DMA of data that is not inline, beyond the bus's round trip.",
        {.spread = 3,
         .mechanism = "The adapter fetches the data of each packet that is not inline.",
         .remedies = {{.signs = {PathPart::bus}, .rank = 21}},
         .group = ResourceGroup::latency});
  s.add(rdma.reconnect_time, "reconnect_time", "60ns", {.max = "100us"},
        "What a dynamically connected queue takes more for a peer other than its last.",
        {.source = "UCX 1.13, dc_mlx5.c",
         .mechanism = "In a large job a rank has no queue for each peer, and the adapter connects "
                      "anew whenever the peer changes.",
         .remedies = {{.signs = {PathPart::bus, PathPart::adapter}, .rank = 21}},
         .group = ResourceGroup::latency});
  s.add(rdma.read_time, "read_time", "100ns", {"1ns", "100us"},
        "Turning an RDMA read round at the responder.",
        {.spread = 3, .group = ResourceGroup::latency});
  s.add(rdma.inline_receive, "inline_receive", "0", {.max = "4KiB"},
        "A send up to this, with its header, arrives inside its completion entry.",
        {.spread = 1.6, .threshold = true});
  s.add(rdma.scatter_time, "scatter_time", "0s", {.max = "100us"},
        "What a longer one takes more, to be written to its buffer and found there.",
        {.spread = 2});
  s.add(rdma.stream_rate, "stream_rate", "13GB/s", {"10MB/s", "1TB/s"},
        "The most that one queue pair can send.",
        {.spread = 1.3,
         .mechanism = "One connection cannot send faster than this, whatever the link.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 20}},
         .group = ResourceGroup::adapter_rate});
  s.add(rdma.inline_rate, "inline_rate", "4GB/s", {"10MB/s", "1TB/s"},
        "A core writing data to the card: inline, or by PIO.",
        {.spread = 3, .group = ResourceGroup::copy_rate});
  s.add(rdma.pio_rate, "pio_rate", "unlimited", {"10MB/s"},
        "What a card takes by PIO from all cores together, in blocks of 64 bytes.",
        {.family = onload_kin,
         .spread = 1.3,
         .mechanism = "Cores write packets to the card in short bus transactions, so together they "
                      "cannot fill its link.",
         .remedies = {{.signs = {PathPart::bus}, .rank = 20}},
         .group = ResourceGroup::adapter_rate});
  s.add(rdma.store_rate, "store_rate", "unlimited", {"10MB/s"},
        "Of a card that takes in each packet whole: a latency, since it works on many at once.",
        {.spread = 1.4,
         .mechanism = "The adapters store each packet before they pass it on.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 21}},
         .group = ResourceGroup::latency});
  s.add(rdma.dma_call, "dma_call", "1.5us", {.max = "1ms"},
        "The kernel call that queues a message or a window for a DMA engine (SDMA).",
        {.family = onload_kin,
         .spread = 2,
         .mechanism =
             "A send that the core does not write to the adapter itself takes a kernel call.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 15}},
         .group = ResourceGroup::library_speed});
  s.add(rdma.mtu, "mtu", "4096", {"256", "16KiB"}, "The largest payload of a packet.");
  s.add(rdma.packet_overhead, "packet_overhead", "0", {.max = "1KiB"},
        "A packet's headers and framing on the wire; 0 is those of InfiniBand or RoCE.");
  s.add(rdma.puts, "puts", "true", {}, "Whether a rendezvous can write to another node's memory.");
  s.add(rdma.gets, "gets", "true", {}, "Whether one can read it.");
  s.add(rdma.register_call, "register_call", "15us", {.max = "1s"},
        "Registering a buffer: the system call and the card's command.",
        {.mechanism = "A buffer is registered the first time that it is used; no cache helps a "
                      "program that keeps using new ones.",
         .remedies = {{.signs = {PathPart::registration}, .rank = 22}}});
  s.add(rdma.register_page, "register_page", "100ns", {.max = "1ms"},
        "Pinning and translating each page of it.",
        {.mechanism = "A buffer is pinned page by page the first time that it is used; no cache "
                      "helps a program that keeps using new ones.",
         .remedies = {{.signs = {PathPart::registration}, .rank = 21}}});
  d.derive(notice_slow_parts);
  d.derive(notice_idle_inline_limit);
  d.check(check_rendezvous);
}

}  // namespace weft
