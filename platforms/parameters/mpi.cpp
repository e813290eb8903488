#include "platforms/parameters/key_section.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

constexpr std::string_view eager_mechanism =
    "A message that fits the eager limit leaves at once and is copied through the library's "
    "buffers. A longer one first asks the receiver and waits for the answer (a rendezvous).";

Spec rendezvous_remedies(bool on_node) {
  using enum PathPart;
  if (on_node) {
    return {.mechanism =
                "On a node, a long message is either copied twice through a shared queue, by two "
                "cores at once, or once by the kernel.",
            .remedies = {{.to = "get", .signs = {copy, memory}, .rank = 1},
                         {.to = "copy", .signs = {copy}, .rank = 1}}};
  }
  return {.mechanism =
              "A rendezvous by copy passes through the library's buffers at both ends. A put or a "
              "get moves the data directly, but needs the buffers registered, and a get takes one "
              "trip fewer.",
          .remedies = {{.to = "get", .signs = {handshake, copy}, .rank = 1},
                       {.to = "put", .signs = {handshake, copy}, .rank = 1},
                       {.to = "copy", .signs = {registration}, .rank = 1}}};
}

void declare_protocol(const KeySection& s, ProtocolParams& protocol, const char* eager_limit) {
  const bool on_node = s.traffic == Traffic::on_node;
  // These keys are explained for the network alone.
  const auto off_node = [&](Spec more) { return on_node ? Spec() : std::move(more); };
  s.add(protocol.eager_limit, "eager_limit", eager_limit, {.max = "1GiB"},
        "A message is eager if it and counted_header fit in this.",
        {.spread = 4, .threshold = true, .mechanism = eager_mechanism});
  s.add(protocol.blocking_eager_limit, "blocking_eager_limit", "0", {.max = "1GiB"},
        "The limit for blocking sends; 0 is eager_limit, as it is if that alone is set.",
        {.spread = 3,
         .threshold = true,
         .mechanism = "Blocking sends have an eager limit of their own. Past it, a message first "
                      "asks the receiver and waits for the answer (a rendezvous)."});
  s.add(protocol.counted_header, "counted_header", "0", {.max = "4KiB"},
        "The header that the library counts against its eager limit.");
  s.add(protocol.header, "header", "24", {.max = "4KiB"}, "The header that each packet carries.");
  s.choice(
      protocol.rendezvous, "rendezvous", "copy", {"put", "get", "copy"},
      "How a longer message moves: the sender writes it, the receiver reads it, or both copy it.",
      rendezvous_remedies(on_node));
  s.add(protocol.copy_below, "copy_below", "0", {}, "A shorter rendezvous goes by copy.",
        off_node({.mechanism = "A rendezvous below this size is copied through the library's "
                               "buffers; from it, the adapter moves the data directly."}));
  s.add(protocol.fragment, "fragment", "32KiB", {"256", "1GiB"},
        "The most data that is copied into one packet.",
        {.mechanism = on_node ? "Data goes through the shared queue in fragments, and each costs "
                                "both cores a packet's work."
                              : "Data that is copied goes in fragments, and each costs both cores "
                                "a packet's work.",
         .remedies = {{.times = 8, .rank = 2}}});
  s.add(protocol.direct_fragment, "direct_fragment", "1GiB", {"4KiB"},
        "The most that one put or get moves.",
        off_node(
            {.mechanism = "A long transfer is cut into pieces, and each is asked for separately.",
             .remedies = {{.times = 16, .rank = 3}}}));
  s.add(protocol.pipeline_depth, "pipeline_depth", "4", {"1", "65535"},
        "Fragments of a rendezvous under way at once.",
        off_node({.mechanism = "Only this many fragments of a message are under way at once, so "
                               "the link idles while the sender waits for them to arrive.",
                  .remedies = {{.times = 16, .rank = 3}}}));
  s.add(protocol.overflow_limit, "overflow_limit", "0", {"0", "65535"},
        "With a longer backlog to a peer, every send goes by rendezvous; 0 is never.",
        off_node({.mechanism = "Nothing throttles a sender: an eager send that finds the send "
                               "queue full is copied into a pinned buffer and returns at once. So "
                               "the program runs ahead of the adapter, and each message that piles "
                               "up takes a new buffer that must be zeroed and registered.",
                  .remedies = {{.to = "5", .signs = {PathPart::buffer_growth}, .rank = 7},
                               {.to = "0",
                                .signs = {PathPart::handshake},
                                .rank = 7,
                                .mechanism = "Once the backlog to a peer is longer than this, even "
                                             "short messages go by rendezvous."}}}));
  s.add(protocol.send_overhead, "send_overhead", "60ns", {"1ns", "1ms"},
        "A core's work to send a packet, copies aside.",
        {.spread = 3,
         .mechanism = "Each packet costs its sender's core a fixed time.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 14}},
         .group = ResourceGroup::library_speed});
  s.add(protocol.receive_overhead, "receive_overhead", "60ns", {"1ns", "1ms"},
        "A core's work to take in and match a packet.",
        {.spread = 3,
         .mechanism = "Each packet costs its receiver's core a fixed time.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 14}},
         .group = ResourceGroup::library_speed});
  s.add(protocol.rendezvous_overhead, "rendezvous_overhead", "100ns", {"1ns", "1ms"},
        "Each side's further work for a rendezvous.",
        {.spread = 3, .group = ResourceGroup::library_speed});
  s.add(protocol.holds_unexpected, "holds_unexpected", "false", {},
        "Whether an unexpected message keeps its packet buffer, and is not copied aside.");
  s.add(protocol.buffers_backlog, "buffers_backlog", "false", {},
        "Whether an eager send that finds no room is copied and completes, and does not wait.");
  // Setting mpi.wait bears on the ranks of one node too.
  KeySection waiting = s;
  if (!on_node) waiting.traffic = Traffic::any;
  waiting.choice(
      protocol.wait, "wait", "spin", {"spin", "yield", "block"},
      "What a waiting rank does with its core. Setting mpi.wait sets mpi.shm.wait too.",
      off_node({.mechanism = "A rank that spins while it waits keeps its core for a whole time "
                             "slice, from the very rank that it is waiting for.",
                .remedies = {{.to = "yield", .signs = {PathPart::descheduled}, .rank = 9},
                             {.to = "spin",
                              .signs = {PathPart::descheduled},
                              .rank = 9,
                              .mechanism = "A rank that sleeps while it waits must be woken by the "
                                           "kernel for each arrival."}}}));

  const std::string limit = s.prefix + "eager_limit";
  const std::string blocking = s.prefix + "blocking_eager_limit";
  s.d.derive([=](ClusterParams& params, Provenance& provenance) {
    ProtocolParams& own = on_node ? params.mpi.shm : params.mpi.network;
    if (provenance.is_set(limit) && !provenance.is_set(blocking))
      own.blocking_eager_limit = Bytes();
  });
}

/// What only the providers of networks do.
void declare_provider(const KeySection& s, ProtocolParams& protocol) {
  s.d.part("provider",
           {.key = "mpi.provider",
            .help = "The layer between the library and the adapter, whose protocol between nodes "
                    "overrules the library's. By default the adapter's own, if it has one."});
  s.add(protocol.eager_margin, "eager_margin", "0", {.max = "1GiB"},
        "By how much an eager message may pass the limit, since so short a read would not pay.");
  s.add(protocol.rendezvous_data, "rendezvous_data", "0", {.max = "1GiB"},
        "What the request of a get carries of its message.", {.family = "rdma"});
  s.add(protocol.copy_window, "copy_window", "0", {.max = "1GiB"},
        "What one clear-to-send lets be copied; 0 is the whole message.",
        {.spread = 2,
         .threshold = true,
         .mechanism = "The receiver clears a long message a window at a time, and the link idles "
                      "for a round trip between two windows.",
         .remedies = {{.times = 16, .rank = 3}}});
  s.choice(
      protocol.matching, "matching", "software", {"software", "adapter"},
      "What matches messages to receives, and starts a get.",
      {.family = "slingshot",
       .mechanism =
           "An adapter that matches puts an expected message straight into its buffer, and starts "
           "a read while the program computes. Software does so only inside MPI calls."});
  s.d.derive([](ClusterParams& params, Provenance& /*provenance*/) {
    ProtocolParams& own = params.mpi.network;
    if (!Schema::get().at("mpi.matching").applies(params.transport))
      own.matching = Matching::software;
    // That adapter cuts a message into packets itself, and matches it as one.
    if (own.matching == Matching::adapter) own.fragment = 1024_MiB;
  });
}

void declare_shm(const KeySection& s, ProtocolParams& protocol, ShmParams& shm) {
  declare_protocol(s, protocol, "8KiB");
  s.add(shm.queue, "queue", "256KiB", {"64"},
        "The bytes that a queue from one rank to another holds.",
        {.mechanism = "The queue between two ranks holds only this much, so the sender waits for "
                      "the receiver and their copies do not overlap.",
         .remedies = {{.times = 32, .rank = 8}}});
  s.add(shm.cells, "cells", "256", {"1", "65535"}, "The packets that it holds.",
        {.mechanism = "The queue between two ranks holds only this many packets, so the sender "
                      "waits for the receiver.",
         .remedies = {{.times = 32, .rank = 8}}});
  s.add(shm.one_queue, "one_queue", "false", {},
        "Whether all senders write one ring of cells, or the receiver polls a queue for each.");
  s.add(shm.inline_limit, "inline_limit", "256", {.max = "64KiB"},
        "A payload up to this lies in the lines that the receiver polls; with 0, no packet does.",
        {.spread = 2,
         .threshold = true,
         .mechanism = "A short message lies in the cache lines that the receiver polls. A longer "
                      "one has a cell of its own, which costs each core a further cache miss."});
  s.add(shm.inline_penalty, "inline_penalty", "1.5", {"0.3", "8"},
        "How many times those lines cross between the cores, since polling steals them.",
        {.spread = 1.6});
  s.choice(
      shm.single_copy, "single_copy", "kernel", {"kernel", "mapped"},
      "Who makes a put or get: the kernel (CMA, KNEM), or the library in mapped memory (XPMEM).",
      {.mechanism = "A copy in the kernel is a system call that pins the other rank's pages, "
                    "and ranks that read the same pages wait for each other to do so.",
       .remedies = {{.to = "mapped", .signs = {PathPart::copy, PathPart::memory}, .rank = 2}}});
}

void declare_self(const KeySection& s, SelfParams& self) {
  s.add(self.buffered, "buffered", "true", {},
        "Whether a rank's send to itself can complete before its receive is posted.");
  s.add(self.eager_limit, "eager_limit", "0", {.max = "1GiB"},
        "The eager limit of such a send, with shm.counted_header; 0 is that of shm.",
        {.mechanism = eager_mechanism});
  s.d.derive([](ClusterParams& params, Provenance& provenance) {
    if (provenance.is_set("mpi.self.eager_limit") && !provenance.is_set("mpi.self.buffered"))
      params.mpi.self.buffered = true;
  });
}

void declare_flow_control(const KeySection& s, VerbsParams& verbs) {
  s.add(
      verbs.send_queue, "send_queue", "64", {"1", "65535"}, "Sends in flight to one peer.",
      {.mechanism = "Only this many sends to a peer can be in flight; the rest wait in a backlog.",
       .remedies = {{.times = 32, .rank = 6}}});
  s.add(verbs.coalesce_from, "coalesce_from", "0", {"0", "65535"},
        "With this many in flight, eager messages are packed together; 0 is never.");
  s.add(verbs.ring_slots, "ring.slots", "0", {"0", "65535"},
        "Slots in a peer's RDMA fast-path ring; 0 is no ring.",
        {.mechanism = "Messages that find a slot in the fast-path ring are quicker than those that "
                      "go by send and receive.",
         .remedies = {{.to = "64", .rank = 8}}});
  s.add(verbs.ring_slot, "ring.slot", "12KiB", {.max = "1GiB"}, "The size of a slot.",
        {.mechanism = "A packet that fits a slot of the fast-path ring is found by polling memory. "
                      "A longer one goes by send and receive, which costs more."});
  s.add(verbs.ring_after, "ring.after", "1", {"0", "65535"},
        "Packets from a peer before it is given a ring.");
  s.add(verbs.ring_peers, "ring.peers", "64", {"0", "65535"}, "Peers that may have a ring.");
  s.add(verbs.ring_credit_packets, "ring.credit_packets", "false", {},
        "Whether freed slots are reported even when no packet is going back.");
  s.add(
      verbs.srq, "srq.size", "512", {"0", "65535"},
      "Buffers in the shared receive queue; with 0, each peer has credits.",
      {.mechanism = "Arrivals take buffers from one shared receive queue, and nothing tells a "
                    "sender how many are left. When the receiver falls behind it runs dry, and the "
                    "adapter refuses the message and makes the sender wait out a timer (RNR).",
       .remedies = {
           {.times = 32, .signs = {PathPart::back_off}, .rank = 6},
           {.to = "0",
            .signs = {PathPart::buffer_growth},
            .rank = 6,
            .mechanism =
                "With a shared receive queue nothing holds a sender back. Once a receiver falls "
                "behind, each message that waits for it holds a pinned buffer, and the pool of "
                "those must grow. If messages arrive faster than it can zero and register new "
                "buffers, it never catches up; longer messages arrive more slowly, and may escape. "
                "Without that queue, each peer sends only on credits."},
           {.to = "0",
            .signs = {PathPart::back_off},
            .rank = 6,
            .mechanism = "With a shared receive queue nothing holds a sender back, so it can use "
                         "up the receiver's buffers and be refused. Without one, each peer sends "
                         "only on credits."}}});
  s.add(verbs.srq_max, "srq.max", "0", {"0", "65535"},
        "The size up to which it doubles at its limit.");
  s.add(verbs.srq_limit, "srq.limit", "30", {"0", "65535"},
        "Its limit: the buffers left when the adapter raises an event.");
  s.add(verbs.srq_batch, "srq.batch", "16", {"1", "65535"},
        "Used buffers are replaced once this many have been polled.");
  s.add(verbs.window, "srq.window", "0", {"0", "65535"},
        "Packets that one peer may send to it before it needs a grant; 0 is any number.",
        {.mechanism = "A sender may have only this many packets at a peer. Then it stops until the "
                      "peer, inside an MPI call, grants more.",
         .remedies = {{.times = 32, .signs = {PathPart::flow_control}, .rank = 5}}});
  s.add(verbs.rnr_timer, "rnr_timer", "0.64ms", {"1us", "1s"},
        "The wait before a send that found no buffer is tried again.",
        {.mechanism = "A send that finds no receive buffer is refused, and its connection idles "
                      "for this long before it tries again.",
         .remedies = {{.to = "0.01ms", .signs = {PathPart::back_off}, .rank = 6}}});
  s.add(verbs.credits, "credits", "64", {"1", "65535"},
        "Without a shared receive queue, the receives posted for each peer.",
        {.mechanism = "A sender may have only this many messages waiting at a peer. Then it stops "
                      "until credits come back.",
         .remedies = {{.times = 32, .signs = {PathPart::flow_control}, .rank = 4}}});
  s.add(verbs.credit_batch, "credit_batch", "10", {"1", "65535"},
        "Credits owed before a packet goes back just to return them.");
}

void declare_verbs(const KeySection& s, VerbsParams& verbs) {
  s.add(verbs.inline_limit, "inline_limit", "128", {.max = "4KiB"},
        "A packet up to this, with its header, is written to the card and needs no DMA.",
        {.spread = 2,
         .threshold = true,
         .mechanism = "A packet that fits the inline limit is written straight to the adapter. For "
                      "a longer one the adapter must cross the bus again to fetch the data."});
  s.add(verbs.zero_copy_from, "zero_copy_from", "1TiB", {},
        "From this size, a non-blocking eager send leaves from the user's buffer.",
        {.mechanism =
             "From this size an eager message leaves from the program's own buffer, which must be "
             "registered, and the send lasts until the adapter has finished with it."});
  s.add(verbs.blocking_zero_copy_from, "blocking_zero_copy_from", "1TiB", {},
        "Likewise a blocking one, which then waits to hear that it has arrived.",
        {.mechanism = "From this size a blocking eager send leaves from the program's own buffer, "
                      "and waits until its arrival is acknowledged."});
  s.add(verbs.acknowledged_from, "acknowledged_from", "1TiB", {},
        "From this size a send that was copied waits likewise, unless it is a blocking one of one "
        "fragment.",
        {.mechanism = "From this size a send is complete only once its arrival is acknowledged, "
                      "which takes a round trip."});
  s.add(verbs.mtu, "mtu", "4096", {"256", "4096"},
        "The MTU that the library asks for; the adapter's may be lower.",
        {.family = "verbs",
         .mechanism = "Each packet carries headers, so short ones waste the link.",
         .remedies = {{.times = 16, .signs = {PathPart::bus, PathPart::wire}, .rank = 3}}});
  s.d.derive([](ClusterParams& params, Provenance& /*provenance*/) {
    if (!Schema::get().at("mpi.mtu").applies(params.transport)) params.verbs.mtu = params.rdma.mtu;
  });
  s.add(verbs.stripe_from, "stripe_from", "16KiB", {},
        "A put or get of this size is striped over the rails.",
        {.mechanism = "Only from this size is a transfer spread over the rails."});
  s.add(verbs.max_rails, "max_rails", "16", {"1", "65535"}, "Over at most this many.",
        {.mechanism = "The library spreads a transfer over no more rails than this.",
         .remedies = {{.to = "16", .signs = {PathPart::bus, PathPart::wire}, .rank = 3}}});
  s.add(
      verbs.dynamic_from, "dynamic_from", "0", {"0"},
      "From this many ranks, connections are dynamic (DC) and not one for each peer; 0 is never.");
  s.add(verbs.channel_overhead, "channel_overhead", "30ns", {"1ns", "1ms"},
        "More work for a packet that came by send and not through a ring.",
        {.spread = 3, .group = ResourceGroup::library_speed});
  declare_flow_control(s, verbs);
  s.add(verbs.buffer, "pool.buffer", "12KiB", {"64", "1GiB"},
        "A registered message buffer. A packet takes a whole one.");
  s.add(verbs.pool, "pool.size", "512", {"0"},
        "Such buffers at the start, beyond those posted for receives.",
        {.mechanism =
             "Each message that waits, to be sent or to be received, holds a whole pinned buffer. "
             "When the pool runs out it grows, and the new pages must be zeroed and registered.",
         .remedies = {{.to = "16777216", .signs = {PathPart::buffer_growth}, .rank = 7}}});
  s.add(verbs.pool_step, "pool.step", "128", {"1", "65535"}, "Buffers added when they run out.");
  s.add(
      verbs.registration_cache, "registration_cache", "1000", {"0", "65535"},
      "Users' buffers that stay registered; 0 registers for every transfer.",
      {.mechanism = "The adapter can reach only registered memory. A buffer that the registration "
                    "cache does not hold is pinned again, page by page, for every transfer.",
       .remedies = {{.to = "65535", .signs = {PathPart::registration}, .rank = 3}}});
}

void check_protocols(const ClusterParams& params, const Provenance& provenance) {
  if (!params.transport->rma && params.mpi.network.rendezvous != Rendezvous::copy) {
    provenance.refuse(
        {"mpi.rendezvous", "network.transport"},
        std::string(params.transport->title) + " has no put or get; set mpi.rendezvous to copy");
  }
}

}  // namespace

void declare_mpi(Declarations& d, ClusterParams& params) {
  MpiParams& mpi = params.mpi;
  d.part("library", {.key = "mpi.library",
                     .fallback = "openmpi-4.1",
                     .help = "The MPI library, whose profile gives the defaults beneath mpi."});
  const auto section = [&](const char* prefix, Traffic traffic, std::string_view only = "") {
    return KeySection{d, prefix, Owner::library, only, traffic};
  };
  const KeySection all = section("mpi.", Traffic::any);
  KeySection network = section("mpi.", Traffic::network);
  all.choice(
      mpi.progress, "progress", "in-calls", {"in-calls", "async"},
      "Whether messages advance only inside MPI calls, or also in a thread with a core of its own.",
      {.mechanism = "The library acts only inside MPI calls, so a transfer that needs an answer "
                    "stands still while the program computes.",
       .remedies = {{.to = "async", .signs = {PathPart::compute}, .rank = 4}}});
  all.add(mpi.poll_batch, "poll_batch", "1", {"0", "65535"},
          "Packets that a poll takes before its call may return; 0 is until none is left.");
  all.add(mpi.call_overhead, "call_overhead", "25ns", {"1ns", "1ms"},
          "A core's work to enter a call and set up its request.",
          {.spread = 3,
           .mechanism = "Each MPI call costs the core a fixed time.",
           .remedies = {{.signs = {PathPart::overhead}, .rank = 14}},
           .group = ResourceGroup::library_speed});
  all.add(mpi.collective_overhead, "collective_overhead", "200ns", {.max = "1ms"},
          "More for a collective: choosing its algorithm and allocating its buffers.",
          {.spread = 2,
           .mechanism = "Each collective costs the core a fixed time, to choose its algorithm and "
                        "allocate its buffers.",
           .remedies = {{.signs = {PathPart::overhead}, .rank = 15}},
           .group = ResourceGroup::library_speed});
  all.add(mpi.poll_overhead, "poll_overhead", "5ns", {.max = "1ms"},
          "What each further peer's ring or queue adds to finding a packet.",
          {.mechanism = "To find a packet, a rank looks at the ring or queue of each of its peers.",
           .remedies = {{.signs = {PathPart::overhead}, .rank = 15}},
           .group = ResourceGroup::library_speed});
  all.add(mpi.lock_overhead, "lock_overhead", "80ns", {.max = "1ms"},
          "Taking the library's lock, in a rank with several threads.",
          {.mechanism = "The threads of a rank take turns under the library's lock.",
           .remedies = {{.signs = {PathPart::descheduled, PathPart::overhead}, .rank = 14}}});
  constexpr const char* cold_source = "measured with Open MPI 4.1.4 on an EPYC guest";
  all.add(mpi.cold_library, "cold.library", "2.7us", {.max = "10ms"},
          "What the first send or receive costs more once computing has emptied the caches.",
          {.source = cold_source,
           .mechanism = "Computing displaces the library's code and data from the caches.",
           .remedies = {{.to = "0s", .signs = {PathPart::overhead}, .rank = 30}}});
  all.add(mpi.cold_kernel, "cold.kernel", "5us", {.max = "10ms"},
          "Likewise, further, the first that goes through a socket or a kernel copy.",
          {.source = cold_source,
           .mechanism = "Computing displaces the kernel's code and data from the caches.",
           .remedies = {{.to = "0s", .signs = {PathPart::overhead}, .rank = 30}}});
  all.add(mpi.cooling_time, "cold.after", "1.5ms", {"1us", "1000s"},
          "The computing that costs all of those; less costs the square root of its share.",
          {.source = cold_source});
  all.add(mpi.blocking_sendrecv, "blocking_sendrecv", "true", {},
          "Whether the send of a sendrecv, and a collective's lone send, count as blocking ones.");
  network.add(mpi.discards_ready, "discards_ready", "false", {},
              "Whether an eager ready-mode message with no receive posted is thrown away.");
  all.choice(mpi.on_node, "on_node", "shared-memory",
             {"shared-memory", "network", "network-for-long"},
             "How the ranks of one node talk; network-for-long sends only the data of a rendezvous "
             "that way.",
             {.mechanism = "The ranks of one node talk through the adapter or the network stack, "
                           "and not through shared memory.",
              .remedies = {{.to = "shared-memory", .rank = 4}}});
  network.per_transport = true;
  declare_protocol(network, mpi.network, "12KiB");
  declare_provider(network, mpi.network);
  declare_verbs(section("mpi.", Traffic::network, "rdma"), params.verbs);
  declare_shm(section("mpi.shm.", Traffic::on_node), mpi.shm, params.shm);
  declare_self(section("mpi.self.", Traffic::on_node), mpi.self);

  d.derive([](ClusterParams& resolved, Provenance& provenance) {
    if (provenance.is_set("mpi.wait") && !provenance.is_set("mpi.shm.wait")) {
      resolved.mpi.shm.wait = resolved.mpi.network.wait;
    }
  });
  d.check(check_protocols);
}

}  // namespace weft
