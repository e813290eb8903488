#include "analysis/explain/levers.hpp"

#include <algorithm>

#include "platforms/schema.hpp"

namespace weft {
namespace {

using Signs = std::vector<PathPart>;

Lever times(std::string_view key, double factor, Signs signs, std::string_view mechanism) {
  return {key, Lever::Kind::setting, factor, "", std::move(signs), mechanism};
}

Lever set_to(std::string_view key, std::string_view value, Signs signs,
             std::string_view mechanism) {
  return {key, Lever::Kind::setting, 0, value, std::move(signs), mechanism};
}

Lever hardware(std::string_view key, Signs signs, std::string_view mechanism) {
  return {key, Lever::Kind::hardware, 0, "", std::move(signs), mechanism};
}

Lever threshold(std::string_view key, std::string_view mechanism) {
  return {key, Lever::Kind::threshold, 0, "", {}, mechanism};
}

std::vector<Lever> protocol_levers() {
  using enum PathPart;
  constexpr std::string_view eager =
      "A message that fits the eager limit leaves at once and is copied through the library's "
      "buffers. A longer one first asks the receiver and waits for the answer (a rendezvous).";
  constexpr std::string_view blocking =
      "Blocking sends have an eager limit of their own. Past it, a message first asks the "
      "receiver and waits for the answer (a rendezvous).";
  constexpr std::string_view variant =
      "A rendezvous by copy passes through the library's buffers at both ends. A put or a get "
      "moves the data directly, but needs the buffers registered, and a get takes one trip fewer.";
  constexpr std::string_view single_copy =
      "On a node, a long message is either copied twice through a shared queue, by two cores at "
      "once, or once by the kernel.";
  return {
      threshold("mpi.eager_limit", eager),
      threshold("mpi.shm.eager_limit", eager),
      threshold("mpi.self.eager_limit", eager),
      threshold("mpi.blocking_eager_limit", blocking),
      threshold("mpi.shm.blocking_eager_limit", blocking),
      threshold("mpi.inline_limit",
                "A packet that fits the inline limit is written straight to the adapter. For a "
                "longer one the adapter must cross the bus again to fetch the data."),
      threshold("mpi.shm.inline_limit",
                "A short message lies in the cache lines that the receiver polls. A longer one has "
                "a cell of its own, which costs each core a further cache miss."),
      threshold("mpi.zero_copy_from",
                "From this size an eager message leaves from the program's own buffer, which must "
                "be registered, and the send lasts until the adapter has finished with it."),
      threshold("mpi.copy_below",
                "A rendezvous below this size is copied through the library's buffers; from it, "
                "the adapter moves the data directly."),
      threshold("mpi.ring.slot",
                "A packet that fits a slot of the fast-path ring is found by polling memory. A "
                "longer one goes by send and receive, which costs more."),
      threshold("mpi.stripe_from", "Only from this size is a transfer spread over the rails."),
      set_to("mpi.rendezvous", "get", {handshake, copy}, variant),
      set_to("mpi.rendezvous", "put", {handshake, copy}, variant),
      set_to("mpi.rendezvous", "copy", {registration}, variant),
      set_to("mpi.shm.rendezvous", "get", {copy, memory}, single_copy),
      set_to("mpi.shm.rendezvous", "copy", {copy}, single_copy),
      times("mpi.fragment", 8, {},
            "Data that is copied goes in fragments, and each costs both cores a packet's work."),
      times("mpi.shm.fragment", 8, {},
            "Data goes through the shared queue in fragments, and each costs both cores a "
            "packet's work."),
      times("mpi.direct_fragment", 16, {},
            "A long transfer is cut into pieces, and each is asked for separately."),
      times("mpi.pipeline_depth", 16, {},
            "Only this many fragments of a message are under way at once, so the link idles while "
            "the sender waits for them to arrive."),
      times("mpi.mtu", 16, {bus, wire},
            "Each packet carries headers, so short ones waste the link."),
      set_to("mpi.max_rails", "16", {bus, wire},
             "The library spreads a transfer over no more rails than this."),
      set_to("mpi.registration_cache", "65535", {registration},
             "The adapter can reach only registered memory. A buffer that the registration cache "
             "does not hold is pinned again, page by page, for every transfer."),
      set_to("mpi.progress", "async", {compute},
             "The library acts only inside MPI calls, so a transfer that needs an answer stands "
             "still while the program computes."),
      set_to("mpi.on_node", "shared-memory", {},
             "The ranks of one node talk through the network stack instead of shared memory."),
  };
}

std::vector<Lever> flow_control_levers() {
  using enum PathPart;
  return {
      times("mpi.credits", 32, {flow_control},
            "A sender may have only this many messages waiting at a peer. Then it stops until "
            "credits come back."),
      times("mpi.srq.window", 32, {flow_control},
            "A sender may have only this many packets at a peer. Then it stops until the peer, "
            "inside an MPI call, grants more."),
      times("mpi.send_queue", 32, {},
            "Only this many sends to a peer can be in flight; the rest wait in a backlog."),
      times("mpi.srq.size", 32, {back_off},
            "Arrivals take buffers from one shared receive queue, and nothing tells a sender how "
            "many are left. When the receiver falls behind it runs dry, and the adapter refuses "
            "the message and makes the sender wait out a timer (RNR)."),
      set_to("mpi.srq.size", "0", {buffer_growth},
             "With a shared receive queue nothing holds a sender back. Once a receiver falls "
             "behind, each message that waits for it holds a pinned buffer, and the pool of those "
             "must grow. If messages arrive faster than it can zero and register new buffers, it "
             "never catches up; longer messages arrive more slowly, and may escape. Without that "
             "queue, each peer sends only on credits."),
      set_to("mpi.srq.size", "0", {back_off},
             "With a shared receive queue nothing holds a sender back, so it can use up the "
             "receiver's buffers and be refused. Without one, each peer sends only on credits."),
      set_to("mpi.rnr_timer", "0.01ms", {back_off},
             "A send that finds no receive buffer is refused, and its connection idles for this "
             "long before it tries again."),
      set_to("mpi.overflow_limit", "5", {buffer_growth},
             "Nothing throttles a sender: an eager send that finds the send queue full is copied "
             "into a pinned buffer and returns at once. So the program runs ahead of the adapter, "
             "and each message that piles up takes a new buffer that must be zeroed and "
             "registered."),
      set_to("mpi.overflow_limit", "0", {handshake},
             "Once the backlog to a peer is longer than this, even short messages go by "
             "rendezvous."),
      set_to("mpi.pool.size", "16777216", {buffer_growth},
             "Each message that waits, to be sent or to be received, holds a whole pinned buffer. "
             "When the pool runs out it grows, and the new pages must be zeroed and registered."),
      set_to("mpi.ring.slots", "64", {},
             "Messages that find a slot in the fast-path ring are quicker than those that go by "
             "send and receive."),
      times("mpi.shm.queue", 32, {},
            "The queue between two ranks holds only this much, so the sender waits for the "
            "receiver and their copies do not overlap."),
      times("mpi.shm.cells", 32, {},
            "The queue between two ranks holds only this many packets, so the sender waits for "
            "the receiver."),
  };
}

std::vector<Lever> node_levers() {
  using enum PathPart;
  return {
      set_to("mpi.wait", "yield", {descheduled},
             "A rank that spins while it waits keeps its core for a whole time slice, from the "
             "very rank that it is waiting for."),
      set_to("mpi.wait", "spin", {descheduled},
             "A rank that sleeps while it waits must be woken by the kernel for each arrival."),
      set_to("nodes.noise.duration", "0s", {descheduled},
             "The operating system interrupts a rank now and then, and all who wait for that rank "
             "are held up too."),
      set_to("nodes.noise.duration", "0s", {buffer_growth},
             "The operating system interrupts a receiver now and then, and messages pile up for it "
             "meanwhile."),
      hardware("nodes.cores_per_socket", {descheduled},
               "There are more ranks or threads than cores, so they take turns."),
      hardware(
          "nodes.memory.cache", {copy, reduction, memory},
          "The buffers no longer fit the cache together, so copies run at the speed of memory."),
      hardware("nodes.memory.bandwidth", {memory},
               "The cores of a socket share its memory, and together they ask for more than it "
               "delivers."),
      hardware("nodes.memory.copy_rate", {copy}, "A core copies each byte into a buffer."),
      hardware("nodes.memory.uncached_copy_rate", {copy, reduction},
               "A core copies data that is not in its cache."),
      hardware("nodes.memory.arrival_copy_rate", {copy},
               "A core copies each byte out of the buffer that the adapter wrote."),
      hardware("nodes.memory.reduce_rate", {reduction}, "A core adds up the vectors."),
      hardware("nodes.memory.same_socket.rate", {copy},
               "Each byte passes from one core's cache to another's."),
      hardware("nodes.memory.cross_socket.rate", {copy},
               "Each byte passes between cores on different sockets."),
      hardware("nodes.memory.same_socket.latency", {memory, handshake},
               "Each packet costs a cache miss to another core."),
      hardware("nodes.memory.cross_socket.latency", {memory, handshake},
               "Each packet costs a cache miss to a core on another socket."),
      hardware(
          "nodes.kernel.cross_copy_rate", {copy},
          "The kernel copies the message between the two processes, pinning pages as it goes."),
      hardware("nodes.kernel.cross_copy_call", {overhead},
               "Each single copy between two processes is a system call."),
      hardware("mpi.call_overhead", {overhead}, "Each MPI call costs the core a fixed time."),
      hardware("mpi.lock_overhead", {descheduled, overhead},
               "The threads of a rank take turns under the library's lock."),
      hardware("mpi.send_overhead", {overhead},
               "Each packet costs its sender's core a fixed time."),
      hardware("mpi.receive_overhead", {overhead},
               "Each packet costs its receiver's core a fixed time."),
      hardware("mpi.shm.send_overhead", {overhead},
               "Each packet costs its sender's core a fixed time."),
      hardware("mpi.shm.receive_overhead", {overhead},
               "Each packet costs its receiver's core a fixed time."),
  };
}

std::vector<Lever> network_levers() {
  using enum PathPart;
  return {
      set_to(
          "network.degraded", "[]", {wire, queueing},
          "A cable runs below the rate of the others, and all that crosses it goes at its pace."),
      set_to("network.failed", "[]", {wire, queueing},
             "The traffic of the cables that are out crowds on to those that are left."),
      set_to("network.routing", "adaptive", {wire, queueing},
             "Fixed routes put several flows on one link while others lie idle."),
      {"network.topology",
       Lever::Kind::threshold,
       0,
       "",
       {wire, queueing},
       "The links between switches carry less than the nodes can send, so flows share them."},
      times("network.switch.buffer", 32, {queueing, back_off},
            "A switch's buffer fills: on a lossless fabric that holds up other traffic, and on "
            "Ethernet frames are lost."),
      hardware("network.link", {wire, queueing},
               "Every byte to or from a node crosses its link, which all its ranks share."),
      hardware("nodes.bus", {bus},
               "Every byte crosses the adapter's slot, which all the node's ranks share."),
      hardware("nodes.bus.latency", {bus, handshake}, "Each packet crosses the bus several times."),
      hardware("network.switch.latency", {wire, handshake},
               "Each packet passes through the switches."),
      hardware("network.cable_delay", {wire, handshake}, "Each packet travels along the cables."),
      hardware("network.adapter.latency", {adapter, handshake},
               "Each packet passes through two adapters."),
      hardware("network.adapter.message_gap", {adapter},
               "The adapter handles only so many messages a second, for all its ranks together."),
      hardware("network.adapter.request_time", {adapter},
               "The adapter takes a fixed time over each message of a connection."),
      hardware("network.adapter.stream_rate", {adapter},
               "One connection cannot send faster than this, whatever the link."),
      hardware("nodes.memory.snoop_rate", {adapter},
               "The adapter reads an eager message out of the cache of the core that has just "
               "copied it, which is slower than reading memory."),
      hardware("network.adapter.fetch_time", {bus},
               "The adapter fetches the data of each packet that is not inline."),
      hardware("network.adapter.register_page", {registration},
               "A buffer is pinned page by page the first time that it is used; no cache helps a "
               "program that keeps using new ones."),
      hardware("network.adapter.register_call", {registration},
               "A buffer is registered the first time that it is used; no cache helps a program "
               "that keeps using new ones."),
  };
}

std::vector<Lever> tcp_levers() {
  using enum PathPart;
  return {
      times("network.tcp.send_buffer", 32, {},
            "A socket holds only this much until it is acknowledged, so the sender waits a round "
            "trip for each bufferful."),
      times("network.tcp.receive_buffer", 32, {},
            "The receiver's window lets only this much be under way, so the sender waits a round "
            "trip for each windowful."),
      set_to("network.tcp.mtu", "9000", {},
             "Each frame costs headers on the wire and work on a core; jumbo frames are fewer."),
      set_to(
          "network.switch.pause", "true", {back_off, queueing},
          "A switch whose buffer is full drops frames, and TCP must notice and send them again."),
      set_to("network.tcp.retransmission_timeout", "1ms", {back_off},
             "When the last frames of a burst are lost, nothing shows it until this timer ends."),
      set_to("network.tcp.reordering", "127", {},
             "Frames that overtake each other are taken for losses, so TCP sends them again and "
             "slows down."),
      set_to("network.tcp.card.interrupt_gap", "1us", {adapter},
             "The card holds arrivals back so as to interrupt less often."),
      set_to("network.tcp.card.bulk_interrupt_gap", "100ns", {adapter},
             "Under load the card holds arrivals back for longer, so as to interrupt less often."),
      set_to("network.tcp.card.segmentation_offload", "true", {},
             "Without offload, a core sends each frame by itself."),
      set_to("network.tcp.card.receive_offload", "true", {},
             "Without offload, a core takes each frame up the stack by itself."),
      hardware("network.tcp.card.latency", {adapter, handshake},
               "Each frame passes through two cards."),
      hardware("network.tcp.card.rate", {adapter}, "The card moves frames no faster than this."),
      hardware("network.tcp.copy_rate", {copy}, "A core copies each byte to or from the socket."),
      hardware("network.tcp.system_call", {overhead}, "Each read and write is a system call."),
      hardware("network.tcp.send_time", {overhead, copy},
               "The sender's core takes each frame or burst down the stack."),
      hardware("network.tcp.receive_time", {overhead},
               "The receiver's core takes each frame or burst up the stack."),
      hardware("network.tcp.out_of_order_time", {overhead},
               "Frames that arrive out of order miss TCP's fast path."),
      threshold("network.bonding.hash",
                "A bond picks one link for each value of its hash, so flows that hash alike share "
                "a link while the others idle."),
      threshold("network.bonding.mode",
                "The bond's mode decides whether a stream uses one link, or all of them at the "
                "price of frames that overtake each other."),
  };
}

}  // namespace

const std::vector<Lever>& levers() {
  static const std::vector<Lever> all = [] {
    std::vector<Lever> found;
    for (const auto& group :
         {protocol_levers(), flow_control_levers(), node_levers(), network_levers(), tcp_levers()})
      found.insert(found.end(), group.begin(), group.end());
    return found;
  }();
  return all;
}

const Lever* lever_for(std::string_view key) {
  const auto found = std::ranges::find(levers(), key, &Lever::key);
  return found == levers().end() ? nullptr : &*found;
}

std::string mechanism_of(std::string_view key) {
  if (const Lever* lever = lever_for(key)) return std::string(lever->mechanism);
  const Parameter* parameter = Schema::get().find(key);
  return parameter == nullptr ? "" : "What it sets: " + parameter->help;
}

}  // namespace weft
