#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

/// Declares the library's parameters beneath one key.
struct Section {
  template <class Field, class... Names>
  void add(Field& field, Spec spec, Names... names) const {
    spec.key = prefix + spec.key;
    spec.owner = Owner::library;
    spec.applies_to = applies_to;
    spec.per_transport = per_transport;
    if constexpr (sizeof...(names) > 0) {
      d.add(field, {names...}, std::move(spec));
    } else {
      d.add(field, std::move(spec));
    }
  }

  void count(int& field, const char* key, const char* fallback, const char* min,
             const char* help) const {
    add(field, {.key = key, .fallback = fallback, .min = min, .max = "65535", .help = help});
  }

  void cost(Time& field, const char* key, const char* fallback, const char* help) const {
    add(field,
        {.key = key, .fallback = fallback, .min = "1ns", .max = "1ms", .help = help, .spread = 3});
  }

  Declarations& d;
  std::string prefix;
  AppliesTo applies_to = AppliesTo::all;
  bool per_transport = false;
};

void declare_protocol(const Section& s, ProtocolParams& protocol, const char* eager_limit) {
  s.add(protocol.eager_limit, {.key = "eager_limit",
                               .fallback = eager_limit,
                               .max = "1GiB",
                               .help = "A message is eager if it and counted_header fit in this.",
                               .spread = 4,
                               .threshold = true});
  s.add(protocol.blocking_eager_limit,
        {.key = "blocking_eager_limit",
         .fallback = "0",
         .max = "1GiB",
         .help = "The limit for blocking sends; 0 is eager_limit, as it is if that alone is set.",
         .spread = 3,
         .threshold = true});
  s.add(protocol.counted_header,
        {.key = "counted_header",
         .fallback = "0",
         .max = "4KiB",
         .help = "The header that the library counts against its eager limit."});
  s.add(protocol.header, {.key = "header",
                          .fallback = "24",
                          .max = "4KiB",
                          .help = "The header that each packet carries."});
  s.add(protocol.rendezvous,
        {.key = "rendezvous",
         .fallback = "copy",
         .help = "How a longer message moves: the sender writes it, the receiver reads it, or both "
                 "copy it."},
        "put", "get", "copy");
  s.add(protocol.copy_below,
        {.key = "copy_below", .fallback = "0", .help = "A shorter rendezvous goes by copy."});
  s.add(protocol.fragment, {.key = "fragment",
                            .fallback = "32KiB",
                            .min = "256",
                            .max = "1GiB",
                            .help = "The most data that is copied into one packet."});
  s.add(protocol.direct_fragment, {.key = "direct_fragment",
                                   .fallback = "1GiB",
                                   .min = "4KiB",
                                   .help = "The most that one put or get moves."});
  s.count(protocol.pipeline_depth, "pipeline_depth", "4", "1",
          "Fragments of a rendezvous under way at once.");
  s.count(protocol.overflow_limit, "overflow_limit", "0", "0",
          "With a longer backlog to a peer, every send goes by rendezvous; 0 is never.");
  s.cost(protocol.send_overhead, "send_overhead", "60ns",
         "A core's work to send a packet, copies aside.");
  s.cost(protocol.receive_overhead, "receive_overhead", "60ns",
         "A core's work to take in and match a packet.");
  s.cost(protocol.rendezvous_overhead, "rendezvous_overhead", "100ns",
         "Each side's further work for a rendezvous.");
  s.add(
      protocol.holds_unexpected,
      {.key = "holds_unexpected",
       .fallback = "false",
       .help = "Whether an unexpected message keeps its packet buffer, and is not copied aside."});
  s.add(
      protocol.buffers_backlog,
      {.key = "buffers_backlog",
       .fallback = "false",
       .help =
           "Whether an eager send that finds no room is copied and completes, and does not wait."});
  s.add(protocol.wait,
        {.key = "wait",
         .fallback = "spin",
         .help = "What a waiting rank does with its core. Setting mpi.wait sets mpi.shm.wait too."},
        "spin", "yield", "block");

  const std::string limit = s.prefix + "eager_limit";
  const std::string blocking = s.prefix + "blocking_eager_limit";
  const bool on_node = !s.per_transport;
  s.d.derive([=](ClusterParams& params, Provenance& provenance) {
    ProtocolParams& own = on_node ? params.mpi.shm.protocol : params.mpi.network;
    if (provenance.is_set(limit) && !provenance.is_set(blocking))
      own.blocking_eager_limit = Bytes();
  });
}

void declare_shm(const Section& s, ShmParams& shm) {
  declare_protocol(s, shm.protocol, "8KiB");
  s.add(shm.queue, {.key = "queue",
                    .fallback = "256KiB",
                    .min = "64",
                    .help = "The bytes that a queue from one rank to another holds."});
  s.count(shm.cells, "cells", "256", "1", "The packets that it holds.");
  s.add(
      shm.one_queue,
      {.key = "one_queue",
       .fallback = "false",
       .help =
           "Whether all senders write one ring of cells, or the receiver polls a queue for each."});
  s.add(shm.inline_limit,
        {.key = "inline_limit",
         .fallback = "256",
         .max = "64KiB",
         .help = "A payload up to this lies in the lines that the receiver polls.",
         .spread = 2,
         .threshold = true});
  s.add(shm.inline_penalty,
        {.key = "inline_penalty",
         .fallback = "1.5",
         .min = "0.3",
         .max = "8",
         .help = "How many times those lines cross between the cores, since polling steals them.",
         .spread = 1.6});
}

void declare_self(const Section& s, SelfParams& self) {
  s.add(self.buffered,
        {.key = "buffered",
         .fallback = "true",
         .help = "Whether a rank's send to itself can complete before its receive is posted."});
  s.add(self.eager_limit,
        {.key = "eager_limit",
         .fallback = "0",
         .max = "1GiB",
         .help = "The eager limit of such a send, with shm.counted_header; 0 is that of shm."});
  s.d.derive([](ClusterParams& params, Provenance& provenance) {
    if (provenance.is_set("mpi.self.eager_limit") && !provenance.is_set("mpi.self.buffered"))
      params.mpi.self.buffered = true;
  });
}

void declare_flow_control(const Section& s, VerbsParams& verbs) {
  s.count(verbs.send_queue, "send_queue", "64", "1", "Sends in flight to one peer.");
  s.count(verbs.coalesce_from, "coalesce_from", "0", "0",
          "With this many in flight, eager messages are packed together; 0 is never.");
  s.count(verbs.ring_slots, "ring.slots", "0", "0",
          "Slots in a peer's RDMA fast-path ring; 0 is no ring.");
  s.add(verbs.ring_slot,
        {.key = "ring.slot", .fallback = "12KiB", .max = "1GiB", .help = "The size of a slot."});
  s.count(verbs.ring_after, "ring.after", "1", "0",
          "Packets from a peer before it is given a ring.");
  s.count(verbs.ring_peers, "ring.peers", "64", "0", "Peers that may have a ring.");
  s.add(verbs.ring_credit_packets,
        {.key = "ring.credit_packets",
         .fallback = "false",
         .help = "Whether freed slots are reported even when no packet is going back."});
  s.count(verbs.srq, "srq.size", "512", "0",
          "Buffers in the shared receive queue; with 0, each peer has credits.");
  s.count(verbs.srq_max, "srq.max", "0", "0", "The size up to which it doubles at its limit.");
  s.count(verbs.srq_limit, "srq.limit", "30", "0",
          "Its limit: the buffers left when the adapter raises an event.");
  s.count(verbs.srq_batch, "srq.batch", "16", "1",
          "Used buffers are replaced once this many have been polled.");
  s.count(verbs.window, "srq.window", "0", "0",
          "Packets that one peer may send to it before it needs a grant; 0 is any number.");
  s.add(verbs.rnr_timer, {.key = "rnr_timer",
                          .fallback = "0.64ms",
                          .min = "1us",
                          .max = "1s",
                          .help = "The wait before a send that found no buffer is tried again."});
  s.count(verbs.credits, "credits", "64", "1",
          "Without a shared receive queue, the receives posted for each peer.");
  s.count(verbs.credit_batch, "credit_batch", "10", "1",
          "Credits owed before a packet goes back just to return them.");
}

void declare_verbs(const Section& s, VerbsParams& verbs) {
  s.add(verbs.inline_limit,
        {.key = "inline_limit",
         .fallback = "128",
         .max = "4KiB",
         .help = "A packet up to this, with its header, is written to the card and needs no DMA.",
         .spread = 2,
         .threshold = true});
  s.add(verbs.zero_copy_from,
        {.key = "zero_copy_from",
         .fallback = "1TiB",
         .help = "From this size, a non-blocking eager send leaves from the user's buffer."});
  s.add(verbs.mtu, {.key = "mtu",
                    .fallback = "4096",
                    .min = "256",
                    .max = "4096",
                    .help = "The MTU that the library asks for; the adapter's may be lower."});
  s.add(verbs.stripe_from, {.key = "stripe_from",
                            .fallback = "16KiB",
                            .help = "A put or get of this size is striped over the rails."});
  s.count(verbs.max_rails, "max_rails", "16", "1", "Over at most this many.");
  s.cost(verbs.channel_overhead, "channel_overhead", "30ns",
         "More work for a packet that came by send and not through a ring.");
  declare_flow_control(s, verbs);
  s.add(verbs.buffer, {.key = "pool.buffer",
                       .fallback = "12KiB",
                       .min = "64",
                       .max = "1GiB",
                       .help = "A registered message buffer. A packet takes a whole one."});
  s.add(verbs.pool, {.key = "pool.size",
                     .fallback = "512",
                     .min = "0",
                     .help = "Such buffers at the start, beyond those posted for receives."});
  s.count(verbs.pool_step, "pool.step", "128", "1", "Buffers added when they run out.");
  s.count(verbs.registration_cache, "registration_cache", "1000", "0",
          "Users' buffers that stay registered; 0 registers for every transfer.");
}

void check_protocols(const ClusterParams& params, const Provenance& provenance) {
  if (params.fabric.transport == Transport::tcp &&
      params.mpi.network.rendezvous != Rendezvous::copy) {
    provenance.refuse({"mpi.rendezvous", "network.transport"},
                      "TCP has no put or get; set mpi.rendezvous to copy");
  }
}

}  // namespace

void declare_mpi(Declarations& d, ClusterParams& params) {
  MpiParams& mpi = params.mpi;
  d.part("library", {.key = "mpi.library",
                     .fallback = "openmpi-4.1",
                     .help = "The MPI library, whose profile gives the defaults beneath mpi."});
  const Section all{d, "mpi."};
  all.add(mpi.progress,
          {.key = "progress",
           .fallback = "in-calls",
           .help = "Whether messages advance only inside MPI calls, or also in a thread with a "
                   "core of its own."},
          "in-calls", "async");
  all.count(mpi.poll_batch, "poll_batch", "1", "0",
            "Packets that a poll takes before its call may return; 0 is until none is left.");
  all.cost(mpi.call_overhead, "call_overhead", "25ns",
           "A core's work to enter a call and set up its request.");
  all.add(mpi.collective_overhead,
          {.key = "collective_overhead",
           .fallback = "200ns",
           .max = "1ms",
           .help = "More for a collective: choosing its algorithm and allocating its buffers.",
           .spread = 2});
  all.add(mpi.poll_overhead,
          {.key = "poll_overhead",
           .fallback = "5ns",
           .max = "1ms",
           .help = "What each further peer's ring or queue adds to finding a packet."});
  all.add(mpi.lock_overhead,
          {.key = "lock_overhead",
           .fallback = "80ns",
           .max = "1ms",
           .help = "Taking the library's lock, in a rank with several threads."});
  all.add(mpi.discards_ready,
          {.key = "discards_ready",
           .fallback = "false",
           .help = "Whether an eager ready-mode message with no receive posted is thrown away."});
  Section{d, "mpi.", AppliesTo::tcp}.add(
      mpi.on_node,
      {.key = "on_node", .fallback = "shared-memory", .help = "How the ranks of one node talk."},
      "shared-memory", "network");
  declare_protocol({d, "mpi.", AppliesTo::all, true}, mpi.network, "12KiB");
  declare_verbs({d, "mpi.", AppliesTo::rdma}, mpi.verbs);
  declare_shm({d, "mpi.shm."}, mpi.shm);
  declare_self({d, "mpi.self."}, mpi.self);

  d.derive([](ClusterParams& resolved, Provenance& provenance) {
    if (provenance.is_set("mpi.wait") && !provenance.is_set("mpi.shm.wait")) {
      resolved.mpi.shm.protocol.wait = resolved.mpi.network.wait;
    }
  });
  d.check(check_protocols);
}

}  // namespace weft
