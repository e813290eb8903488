#include <fmt/core.h>

#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

/// Giving a platform a faster link leaves it its card and slot, which is easily forgotten.
void notice_slow_parts(ClusterParams& params, Provenance& provenance) {
  if (params.fabric.transport == Transport::tcp) return;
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

}  // namespace

void declare_rdma(Declarations& d, ClusterParams& params) {
  RdmaParams& rdma = params.rdma;
  const auto add = [&](auto& field, Spec spec) {
    spec.key = "network.adapter." + spec.key;
    spec.owner = Owner::adapter;
    spec.applies_to = AppliesTo::rdma;
    d.add(field, std::move(spec));
  };
  d.part("adapter", {.key = "network.adapter",
                     .help = "The network card; if not named, one that suits the link."});
  add(rdma.latency, {.key = "latency",
                     .fallback = "250ns",
                     .min = "1ns",
                     .max = "100us",
                     .help = "Through the sending and the receiving adapter together.",
                     .spread = 2.5});
  add(rdma.request_time, {.key = "request_time",
                          .fallback = "40ns",
                          .min = "0.1ns",
                          .max = "100us",
                          .help = "What each work request costs its own queue pair.",
                          .spread = 3});
  add(rdma.message_gap, {.key = "message_gap",
                         .fallback = "9ns",
                         .min = "0.1ns",
                         .max = "100us",
                         .help = "One over the message rate of the whole card, each way.",
                         .spread = 1.5});
  add(rdma.fetch_time,
      {.key = "fetch_time",
       .fallback = "150ns",
       .min = "1ns",
       .max = "100us",
       .help = "Starting the DMA of data that is not inline, beyond the bus's round trip.",
       .spread = 3});
  add(rdma.read_time, {.key = "read_time",
                       .fallback = "100ns",
                       .min = "1ns",
                       .max = "100us",
                       .help = "Turning an RDMA read round at the responder.",
                       .spread = 3});
  add(rdma.inline_receive,
      {.key = "inline_receive",
       .fallback = "0",
       .max = "4KiB",
       .help = "A send up to this, with its header, arrives inside its completion entry.",
       .spread = 1.6,
       .threshold = true});
  add(rdma.scatter_time,
      {.key = "scatter_time",
       .fallback = "0s",
       .max = "100us",
       .help = "What a longer one takes more, to be written to its buffer and found there.",
       .spread = 2});
  add(rdma.stream_rate, {.key = "stream_rate",
                         .fallback = "13GB/s",
                         .min = "10MB/s",
                         .max = "1TB/s",
                         .help = "The most that one queue pair can send.",
                         .spread = 1.3});
  add(rdma.inline_rate, {.key = "inline_rate",
                         .fallback = "4GB/s",
                         .min = "10MB/s",
                         .max = "1TB/s",
                         .help = "A core writing inline data to the card.",
                         .spread = 3});
  add(rdma.mtu, {.key = "mtu",
                 .fallback = "4096",
                 .min = "256",
                 .max = "4096",
                 .help = "The largest payload of a packet."});
  add(rdma.register_call,
      {.key = "register_call",
       .fallback = "15us",
       .max = "1s",
       .help = "Registering a buffer: the system call and the card's command."});
  add(rdma.register_page, {.key = "register_page",
                           .fallback = "100ns",
                           .max = "1ms",
                           .help = "Pinning and translating each page of it."});
  d.derive(notice_slow_parts);
}

}  // namespace weft
