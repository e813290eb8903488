#include <fmt/core.h>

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
  s.choice(bus.far, "nodes.bus.far", "by-socket", {"by-socket", "all"},
           "Which ranks are far from the card: those whose socket has none, or all of them.",
           {.mechanism = "The ranks are bound far from the card, so their data crosses the link "
                         "between sockets or dies.",
            .remedies = {{.to = "by-socket", .rank = 5}}});
  s.add(bus.far_latency, "nodes.bus.far_latency", "0s", {.max = "100us"},
        "More each way for a far rank.");
  s.add(bus.far_rate, "nodes.bus.far_rate", "unlimited", {"1MB/s"},
        "What the link between sockets carries each way between a node's cards and its far ranks.",
        {.mechanism = "The data of ranks that are far from the card crosses the link between "
                      "sockets, which they share.",
         .remedies = {{.to = "unlimited", .signs = {PathPart::bus}, .rank = 18}}});
}

void declare_core_to_core(const KeySection& s, CoreToCore& path, const std::string& name,
                          const std::string& where, const char* latency, const char* rate) {
  s.add(path.latency, "nodes.memory." + name + ".latency", latency, {"1ns", "10us"},
        "Fetching a cache line from a core " + where,
        {.spread = 2,
         .mechanism = "Each packet costs a cache miss to the other rank's core.",
         .remedies = {{.signs = {PathPart::memory, PathPart::handshake}, .rank = 13}},
         .group = ResourceGroup::latency,
         .traffic = Traffic::on_node});
  s.add(path.rate, "nodes.memory." + name + ".rate", rate, {"10MB/s", "1TB/s"},
        "Copying into or out of a queue shared with a core " + where,
        {.spread = 2,
         .mechanism = "Each byte passes from one core's cache to the other's.",
         .remedies = {{.signs = {PathPart::copy}, .rank = 12}},
         .group = ResourceGroup::copy_rate,
         .traffic = Traffic::on_node});
}

void declare_processor(const KeySection& s, ProcessorParams& processor) {
  s.d.part("processor",
           {.key = "nodes.processor",
            .fallback = "server-2016",
            .help = "Its layout, and memory and kernel costs; if not named, typical ones of the "
                    "bus's day."});
  s.add(processor.cores, "nodes.processor.cores", "0", {"0", "1024"},
        "The cores that it is made with; 0 is any number.");
  s.add(processor.cores_per_cache, "nodes.processor.cores_per_cache", "0", {"0", "1024"},
        "Cores that share a last-level cache; 0 is all of a socket's.");
  s.add(processor.cores_per_die, "nodes.processor.cores_per_die", "0", {"0", "1024"},
        "Cores that share a link to the rest of the socket; 0 is all.");
  s.add(processor.memory_domains, "nodes.processor.memory_domains", "1", {"1", "64"},
        "NUMA domains in a socket, each with its share of the bandwidth; at most one for a cache.");
  s.add(processor.clock, "nodes.processor.clock", "2.4", {"0.1", "10"},
        "Its base clock, in GHz. Recorded computing follows it.");
  s.add(processor.flops_per_cycle, "nodes.processor.flops_per_cycle", "16", {"0.1", "256"},
        "A core's peak, in double precision.");
  s.d.derive([](ClusterParams& cluster, Provenance& provenance) {
    const HostParams& host = cluster.host;
    if (host.processor.cores == 0 || host.processor.cores == host.cores_per_socket) return;
    provenance.notice(fmt::format("the processor has {} cores, but nodes.cores_per_socket is {}",
                                  host.processor.cores, host.cores_per_socket));
  });
  s.d.check([](const ClusterParams& cluster, const Provenance& provenance) {
    const HostParams& host = cluster.host;
    constexpr std::string_view per_cache = "nodes.processor.cores_per_cache";
    constexpr std::string_view domains = "nodes.processor.memory_domains";
    const int per_die = host.processor.cores_per_die;
    if (per_die < host.cores_per_socket && per_die % host.cores_per_cache() != 0) {
      provenance.refuse({"nodes.processor.cores_per_die", per_cache},
                        fmt::format("a die of {} cores does not hold whole caches of {}; make "
                                    "cores_per_die a multiple of cores_per_cache",
                                    per_die, host.cores_per_cache()));
    }
    if (host.processor.memory_domains > host.cache_domains() && provenance.is_set(domains)) {
      provenance.refuse(
          {domains, per_cache},
          fmt::format("a socket has {} memory domains, but its cores share {} "
                      "caches; divide {} and nodes.memory.cache among the domains too",
                      host.processor.memory_domains, host.cache_domains(), per_cache));
    }
  });
}

void declare_memory(const KeySection& s, MemoryParams& memory) {
  s.add(memory.capacity, "nodes.memory.capacity", "128GiB", {"1MiB"},
        "A node's memory; a job whose message buffers pin more is killed.");
  s.add(memory.core_cache, "nodes.memory.core_cache", "1MiB", {"16KiB", "1GiB"},
        "The cache that a core has to itself.",
        {.mechanism = "The buffers no longer fit the core's own cache, so copies run at the speed "
                      "of the shared one."});
  s.add(memory.cache, "nodes.memory.cache", "32MiB", {"64KiB", "4GiB"},
        "One last-level cache, with its cores' own where it does not repeat them.",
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
  s.add(memory.shared_copy_rate, "nodes.memory.shared_copy_rate", "unlimited", {"10MB/s"},
        "The most that it copies beyond its own cache, within the last level.",
        {.spread = 1.6,
         .mechanism = "A core copies data that has left its own cache for the shared one.",
         .remedies = {{.signs = {PathPart::copy, PathPart::reduction}, .rank = 12}},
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
         .group = ResourceGroup::copy_rate,
         .traffic = Traffic::network});
  s.add(memory.snoop_rate, "nodes.memory.snoop_rate", "unlimited", {"10MB/s"},
        "One queue pair sending what a core has just copied, out of that core's cache.",
        {.family = "rdma",
         .spread = 2,
         .mechanism = "The adapter reads an eager message out of the cache of the core that has "
                      "just copied it, which is slower than reading memory.",
         .remedies = {{.signs = {PathPart::adapter}, .rank = 21}},
         .group = ResourceGroup::adapter_rate,
         .traffic = Traffic::network});
  s.add(memory.bandwidth, "nodes.memory.bandwidth", "55GB/s", {"10MB/s", "10TB/s"},
        "A socket's memory, reads and writes together, shared by its cores.",
        {.spread = 1.5,
         .mechanism = "The cores of a socket share its memory, and together they ask for more than "
                      "it delivers.",
         .remedies = {{.signs = {PathPart::memory}, .rank = 11}},
         .group = ResourceGroup::memory_bandwidth});
  const Spec die = {.mechanism = "The cores of a die share one link to memory and to other dies.",
                    .remedies = {{.signs = {PathPart::memory}, .rank = 11}},
                    .group = ResourceGroup::memory_bandwidth};
  s.add(memory.die_read, "nodes.memory.die_read", "unlimited", {"10MB/s"},
        "A die's link, towards its cores.", die);
  s.add(memory.die_write, "nodes.memory.die_write", "unlimited", {"10MB/s"},
        "The same, away from them.", die);
  s.add(
      memory.socket_link, "nodes.memory.socket_link", "16GB/s", {"10MB/s", "10TB/s"},
      "What a socket's cores can together copy from caches on other sockets; twice it from memory.",
      {.spread = 1.5,
       .mechanism = "All that the cores copy from another socket crosses one link.",
       .remedies = {{.signs = {PathPart::memory}, .rank = 11}},
       .group = ResourceGroup::memory_bandwidth,
       .traffic = Traffic::on_node});
  s.add(memory.reduce_rate, "nodes.memory.reduce_rate", "4GB/s", {"10MB/s", "10TB/s"},
        "One core adding two vectors within its cache, in bytes of result.",
        {.spread = 2,
         .mechanism = "A core adds up the vectors.",
         .remedies = {{.signs = {PathPart::reduction}, .rank = 12}}});
  s.add(memory.block_overhead, "nodes.memory.block_overhead", "40ns", {.max = "1ms"},
        "Describing and finding each block that a collective packs or rotates.");
  declare_core_to_core(s, memory.same_cache, "same_cache",
                       "with the same cache, where a socket has several.", "25ns", "20GB/s");
  declare_core_to_core(s, memory.same_socket, "same_socket", "elsewhere on the socket.", "70ns",
                       "9GB/s");
  declare_core_to_core(s, memory.cross_socket, "cross_socket", "on another socket.", "180ns",
                       "4GB/s");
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
  s.add(kernel.contended_pin, "nodes.kernel.contended_pin", "150ns", {.max = "100us"},
        "How long each page then holds its page table, while other ranks copy from the same.",
        {.mechanism = "Ranks that copy from the same pages take turns to pin them.",
         .remedies = {{.signs = {PathPart::memory}, .rank = 13}},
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
  declare_processor(s, host.processor);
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
