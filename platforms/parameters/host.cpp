#include "platforms/parameters/key_section.hpp"

namespace weft {
namespace {

void declare_bus(const KeySection& s, BusParams& bus) {
  s.d.part("bus",
           {.key = "nodes.bus",
            .fallback = "pcie3-x16",
            .help = "The adapters' I/O bus.",
            .mechanism = "Every byte crosses the adapter's slot, which all the node's ranks share.",
            .remedies = {{.signs = {PathPart::bus}, .rank = 18}}});
  s.add(bus.rate, "nodes.bus.rate", "15754MB/s", {"1MB/s", "10TB/s"},
        "Its rate each way, after encoding.", {.group = ResourceGroup::bus_rate});
  s.add(bus.payload, "nodes.bus.payload", "256", {"16", "1MiB"},
        "The most data in one transaction.");
  s.add(bus.overhead, "nodes.bus.overhead", "30", {.max = "4KiB"},
        "Headers and link control for each transaction.");
  s.add(bus.shared, "nodes.bus.shared", "false", {},
        "Whether all cards and both directions share it, as on PCI and PCI-X.");
  s.add(bus.efficiency, "nodes.bus.efficiency", "0.94", {"0.3", "1"},
        "The share of that payload rate which the chipset sustains.", {.spread = 1.12});
  s.add(bus.reverse_load, "nodes.bus.reverse_load", "0.04", {"0.001", "0.9"},
        "Load that read requests and acknowledgements put on the other direction.", {.spread = 3});
  s.add(bus.latency, "nodes.bus.latency", "150ns", {"10ns", "100us"},
        "One way across it, for a doorbell or a DMA write; a DMA read takes two.",
        {.mechanism = "Each packet crosses the bus several times.",
         .remedies = {{.signs = {PathPart::bus, PathPart::handshake}, .rank = 18}},
         .group = ResourceGroup::latency});
  s.add(bus.far_latency, "nodes.bus.far_latency", "0s", {.max = "100us"},
        "More each way for a rank whose socket has no RDMA card.");
}

void declare_core_to_core(const KeySection& s, CoreToCore& path, bool same_socket) {
  const std::string key = same_socket ? "nodes.memory.same_socket" : "nodes.memory.cross_socket";
  const std::string where = same_socket ? "the same socket." : "another socket.";
  s.add(path.latency, key + ".latency", same_socket ? "70ns" : "180ns", {"1ns", "10us"},
        "Fetching a cache line from a core on " + where,
        {.spread = 2,
         .mechanism = same_socket ? "Each packet costs a cache miss to another core."
                                  : "Each packet costs a cache miss to a core on another socket.",
         .remedies = {{.signs = {PathPart::memory, PathPart::handshake}, .rank = 13}},
         .group = ResourceGroup::latency,
         .traffic = Traffic::on_node});
  s.add(path.rate, key + ".rate", same_socket ? "9GB/s" : "4GB/s", {"10MB/s", "1TB/s"},
        "Copying into or out of a queue shared with a core on " + where,
        {.spread = 2,
         .mechanism = same_socket ? "Each byte passes from one core's cache to another's."
                                  : "Each byte passes between cores on different sockets.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 12}},
         .group = ResourceGroup::copy_rate,
         .traffic = Traffic::on_node});
}

void declare_memory(const KeySection& s, MemoryParams& memory) {
  s.add(memory.capacity, "nodes.memory.capacity", "128GiB", {"1MiB"},
        "A node's memory; a job whose message buffers pin more is killed.");
  s.add(memory.cache, "nodes.memory.cache", "32MiB", {"64KiB", "4GiB"},
        "The last-level cache of a socket.",
        {.spread = 3,
         .threshold = true,
         .mechanism =
             "The buffers no longer fit the cache together, so copies run at the speed of memory.",
         .remedies = {
             {.signs = {PathPart::copy, PathPart::reduction, PathPart::memory}, .rank = 11}}});
  s.add(memory.copy_rate, "nodes.memory.copy_rate", "16GB/s", {"10MB/s", "10TB/s"},
        "One core copying within its cache.",
        {.spread = 2,
         .mechanism = "A core copies each byte into a buffer.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 12}},
         .group = ResourceGroup::copy_rate});
  s.add(memory.uncached_copy_rate, "nodes.memory.uncached_copy_rate", "6GB/s", {"10MB/s", "10TB/s"},
        "One core copying from memory to memory.",
        {.spread = 2,
         .mechanism = "A core copies data that is not in its cache.",
         .remedies = {{.signs = {PathPart::copy, PathPart::reduction}, .rank = 12}},
         .group = ResourceGroup::copy_rate});
  s.add(memory.arrival_copy_rate, "nodes.memory.arrival_copy_rate", "10GB/s", {"10MB/s", "10TB/s"},
        "One core copying what an adapter has just written.",
        {.spread = 2,
         .mechanism = "A core copies each byte out of the buffer that the adapter wrote.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 12}},
         .group = ResourceGroup::copy_rate});
  s.add(memory.snoop_rate, "nodes.memory.snoop_rate", "unlimited", {"10MB/s"},
        "One queue pair sending what a core has just copied, out of that core's cache.",
        {.family = "rdma",
         .spread = 2,
         .mechanism = "The adapter reads an eager message out of the cache of the core that has "
                      "just copied it, which is slower than reading memory.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 21}},
         .group = ResourceGroup::adapter_rate});
  s.add(memory.bandwidth, "nodes.memory.bandwidth", "55GB/s", {"10MB/s", "10TB/s"},
        "A socket's memory, reads and writes together, shared by its cores.",
        {.spread = 1.5,
         .mechanism = "The cores of a socket share its memory, and together they ask for more than "
                      "it delivers.",
         .remedies = {{.signs = {PathPart::memory}, .rank = 11}},
         .group = ResourceGroup::memory_bandwidth});
  s.add(memory.socket_link, "nodes.memory.socket_link", "16GB/s", {"10MB/s", "10TB/s"},
        "What the cores of a socket can together copy from other sockets.", {.spread = 1.5});
  s.add(memory.reduce_rate, "nodes.memory.reduce_rate", "4GB/s", {"10MB/s", "10TB/s"},
        "One core adding two vectors within its cache, in bytes of result.",
        {.spread = 2,
         .mechanism = "A core adds up the vectors.",
         .remedies = {{.signs = {PathPart::reduction}, .rank = 12}}});
  s.add(memory.block_overhead, "nodes.memory.block_overhead", "40ns", {.max = "1ms"},
        "Describing and finding each block that a collective packs or rotates.");
  declare_core_to_core(s, memory.same_socket, true);
  declare_core_to_core(s, memory.cross_socket, false);
}

void declare_kernel(const KeySection& s, KernelParams& kernel) {
  s.add(kernel.page, "nodes.kernel.page", "4KiB", {"1KiB", "1GiB"}, "The page size.");
  s.add(kernel.page_fault, "nodes.kernel.page_fault", "1us", {.max = "1000s"},
        "First touching a page: the fault, and filling it with zeros.");
  s.add(kernel.page_release, "nodes.kernel.page_release", "250ns", {.max = "1000s"},
        "Unpinning and freeing a page at exit.");
  s.add(kernel.cross_copy_call, "nodes.kernel.cross_copy_call", "0.8us", {"10ns", "100us"},
        "Starting a single copy between two processes.",
        {.spread = 3,
         .mechanism = "Each single copy between two processes is a system call.",
         .remedies = {{.signs = {PathPart::overhead}, .rank = 14}},
         .traffic = Traffic::on_node});
  s.add(kernel.cross_copy_rate, "nodes.kernel.cross_copy_rate", "10GB/s", {"10MB/s", "1TB/s"},
        "That copy within the cache, with the pinning of its pages.",
        {.spread = 2,
         .mechanism =
             "The kernel copies the message between the two processes, pinning pages as it goes.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 13}},
         .group = ResourceGroup::copy_rate,
         .traffic = Traffic::on_node});
  s.add(kernel.time_slice, "nodes.kernel.time_slice", "3ms", {"10us", "1000s"},
        "How long a thread keeps a core that others want.");
  s.add(kernel.context_switch, "nodes.kernel.context_switch", "2us", {.max = "1000s"},
        "Handing a core to another thread.");
  s.add(kernel.wake_up, "nodes.kernel.wake_up", "4us", {.max = "1000s"},
        "From an arrival until a thread that slept for it runs.");
  s.add(kernel.noise_start, "nodes.noise.start", "0s", {.max = "1000s"},
        "Noise begins this long into a run.");
  s.add(kernel.noise_interval, "nodes.noise.interval", "10ms", {"1us", "1000s"},
        "The mean gap between interruptions of a thread; gaps are exponential and seeded.");
  s.add(kernel.noise_duration, "nodes.noise.duration", "0s", {.max = "1000s"},
        "The length of each; 0 turns OS noise off.",
        {.mechanism = "The operating system interrupts a rank now and then, and all who wait for "
                      "that rank are held up too.",
         .remedies = {{.to = "0s", .signs = {PathPart::descheduled}, .rank = 10},
                      {.to = "0s",
                       .signs = {PathPart::buffer_growth},
                       .rank = 10,
                       .mechanism = "The operating system interrupts a receiver now and then, and "
                                    "messages pile up for it meanwhile."}}});
}

}  // namespace

void declare_host(Declarations& d, ClusterParams& params) {
  const KeySection s{d};
  HostParams& host = params.host;
  s.add(host.count, "nodes.count", "2", {"1", "2097152"}, "Nodes in the cluster.");
  s.add(host.sockets, "nodes.sockets", "2", {"1", "64"}, "Sockets in a node.");
  s.add(host.cores_per_socket, "nodes.cores_per_socket", "4", {"1", "1024"}, "Cores in a socket.",
        {.mechanism = "There are more ranks or threads than cores, so they take turns.",
         .remedies = {{.signs = {PathPart::descheduled}, .rank = 11}}});
  d.part("processor",
         {.key = "nodes.processor",
          .fallback = "server-2016",
          .help = "Typical memory and kernel costs; if not named, those of the bus's day."});
  declare_bus(s, host.bus);
  declare_memory(s, host.memory);
  declare_kernel(s, host.kernel);
  d.derive([](ClusterParams& cluster, Provenance& provenance) {
    if (cluster.host.kernel.noise_duration > Time() || provenance.is_set("nodes.noise.duration"))
      return;
    for (const std::string key : {"nodes.noise.start", "nodes.noise.interval"}) {
      if (provenance.is_set(key))
        provenance.notice(key + " has no effect without nodes.noise.duration");
    }
  });
  d.check([](const ClusterParams& cluster, const Provenance& provenance) {
    constexpr std::int64_t most_cores = std::int64_t{1} << 28;
    const HostParams& all = cluster.host;
    if (std::int64_t{all.count} * all.sockets * all.cores_per_socket <= most_cores) return;
    provenance.refuse({"nodes.count", "nodes.sockets", "nodes.cores_per_socket"},
                      "the cluster is past the limit of " + std::to_string(most_cores) + " cores");
  });
}

}  // namespace weft
