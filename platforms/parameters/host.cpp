#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

void declare_bus(Declarations& d, BusParams& bus) {
  d.part("bus", {.key = "nodes.bus", .fallback = "pcie3-x16", .help = "The adapters' I/O bus."});
  d.add(bus.rate, {.key = "nodes.bus.rate",
                   .fallback = "15754MB/s",
                   .min = "1MB/s",
                   .max = "10TB/s",
                   .help = "Its rate each way, after encoding."});
  d.add(bus.payload, {.key = "nodes.bus.payload",
                      .fallback = "256",
                      .min = "16",
                      .max = "1MiB",
                      .help = "The most data in one transaction."});
  d.add(bus.overhead, {.key = "nodes.bus.overhead",
                       .fallback = "30",
                       .max = "4KiB",
                       .help = "Headers and link control for each transaction."});
  d.add(bus.shared,
        {.key = "nodes.bus.shared",
         .fallback = "false",
         .help = "Whether all cards and both directions share it, as on PCI and PCI-X."});
  d.add(bus.efficiency, {.key = "nodes.bus.efficiency",
                         .fallback = "0.94",
                         .min = "0.3",
                         .max = "1",
                         .help = "The share of that payload rate which the chipset sustains.",
                         .spread = 1.12});
  d.add(bus.reverse_load,
        {.key = "nodes.bus.reverse_load",
         .fallback = "0.04",
         .min = "0.001",
         .max = "0.9",
         .help = "Load that read requests and acknowledgements put on the other direction.",
         .spread = 3});
  d.add(bus.latency,
        {.key = "nodes.bus.latency",
         .fallback = "150ns",
         .min = "10ns",
         .max = "100us",
         .help = "One way across it, for a doorbell or a DMA write; a DMA read takes two."});
  d.add(bus.far_latency, {.key = "nodes.bus.far_latency",
                          .fallback = "0s",
                          .max = "100us",
                          .help = "More each way for a rank whose socket has no RDMA card."});
}

void declare_core_to_core(Declarations& d, CoreToCore& path, const std::string& name,
                          const std::string& where, const char* latency, const char* rate) {
  d.add(path.latency, {.key = "nodes.memory." + name + ".latency",
                       .fallback = latency,
                       .min = "1ns",
                       .max = "10us",
                       .help = "Fetching a cache line from a core on " + where + ".",
                       .spread = 2});
  d.add(path.rate, {.key = "nodes.memory." + name + ".rate",
                    .fallback = rate,
                    .min = "10MB/s",
                    .max = "1TB/s",
                    .help = "Copying into or out of a queue shared with a core on " + where + ".",
                    .spread = 2});
}

void declare_memory(Declarations& d, MemoryParams& memory) {
  const auto rate = [&](Rate& field, const char* key, const char* fallback, const char* help,
                        double spread) {
    d.add(field, {.key = key,
                  .fallback = fallback,
                  .min = "10MB/s",
                  .max = "10TB/s",
                  .help = help,
                  .spread = spread});
  };
  d.add(memory.capacity,
        {.key = "nodes.memory.capacity",
         .fallback = "128GiB",
         .min = "1MiB",
         .help = "A node's memory; a job whose message buffers pin more is killed."});
  d.add(memory.cache, {.key = "nodes.memory.cache",
                       .fallback = "32MiB",
                       .min = "64KiB",
                       .max = "4GiB",
                       .help = "The last-level cache of a socket.",
                       .spread = 3,
                       .threshold = true});
  rate(memory.copy_rate, "nodes.memory.copy_rate", "16GB/s", "One core copying within its cache.",
       2);
  rate(memory.uncached_copy_rate, "nodes.memory.uncached_copy_rate", "6GB/s",
       "One core copying from memory to memory.", 2);
  rate(memory.arrival_copy_rate, "nodes.memory.arrival_copy_rate", "10GB/s",
       "One core copying what an adapter has just written.", 2);
  d.add(memory.snoop_rate,
        {.key = "nodes.memory.snoop_rate",
         .fallback = "unlimited",
         .min = "10MB/s",
         .help = "One queue pair sending what a core has just copied, out of that core's cache.",
         .applies_to = AppliesTo::rdma,
         .spread = 2});
  rate(memory.bandwidth, "nodes.memory.bandwidth", "55GB/s",
       "A socket's memory, reads and writes together, shared by its cores.", 1.5);
  rate(memory.socket_link, "nodes.memory.socket_link", "16GB/s",
       "What the cores of a socket can together copy from other sockets.", 1.5);
  rate(memory.reduce_rate, "nodes.memory.reduce_rate", "4GB/s",
       "One core adding two vectors within its cache, in bytes of result.", 2);
  d.add(memory.block_overhead,
        {.key = "nodes.memory.block_overhead",
         .fallback = "40ns",
         .max = "1ms",
         .help = "Describing and finding each block that a collective packs or rotates."});
  declare_core_to_core(d, memory.same_socket, "same_socket", "the same socket", "70ns", "9GB/s");
  declare_core_to_core(d, memory.cross_socket, "cross_socket", "another socket", "180ns", "4GB/s");
}

void declare_kernel(Declarations& d, KernelParams& kernel) {
  const auto time = [&](Time& field, const char* key, const char* fallback, const char* min,
                        const char* help) {
    d.add(field, {.key = key, .fallback = fallback, .min = min, .max = "1000s", .help = help});
  };
  d.add(kernel.page, {.key = "nodes.kernel.page",
                      .fallback = "4KiB",
                      .min = "1KiB",
                      .max = "1GiB",
                      .help = "The page size."});
  time(kernel.page_fault, "nodes.kernel.page_fault", "1us", "",
       "First touching a page: the fault, and filling it with zeros.");
  time(kernel.page_release, "nodes.kernel.page_release", "250ns", "",
       "Unpinning and freeing a page at exit.");
  d.add(kernel.cross_copy_call, {.key = "nodes.kernel.cross_copy_call",
                                 .fallback = "0.8us",
                                 .min = "10ns",
                                 .max = "100us",
                                 .help = "Starting a single copy between two processes.",
                                 .spread = 3});
  d.add(kernel.cross_copy_rate,
        {.key = "nodes.kernel.cross_copy_rate",
         .fallback = "10GB/s",
         .min = "10MB/s",
         .max = "1TB/s",
         .help = "That copy within the cache, with the pinning of its pages.",
         .spread = 2});
  time(kernel.time_slice, "nodes.kernel.time_slice", "3ms", "10us",
       "How long a thread keeps a core that others want.");
  time(kernel.context_switch, "nodes.kernel.context_switch", "2us", "",
       "Handing a core to another thread.");
  time(kernel.wake_up, "nodes.kernel.wake_up", "4us", "",
       "From an arrival until a thread that slept for it runs.");
  time(kernel.noise_start, "nodes.noise.start", "0s", "", "Noise begins this long into a run.");
  time(kernel.noise_interval, "nodes.noise.interval", "10ms", "1us",
       "The mean gap between interruptions of a thread; gaps are exponential and seeded.");
  time(kernel.noise_duration, "nodes.noise.duration", "0s", "",
       "The length of each; 0 turns OS noise off.");
}

}  // namespace

void declare_host(Declarations& d, ClusterParams& params) {
  HostParams& host = params.host;
  d.add(host.count, {.key = "nodes.count",
                     .fallback = "2",
                     .min = "1",
                     .max = "2097152",
                     .help = "Nodes in the cluster."});
  d.add(host.sockets, {.key = "nodes.sockets",
                       .fallback = "2",
                       .min = "1",
                       .max = "64",
                       .help = "Sockets in a node."});
  d.add(host.cores_per_socket, {.key = "nodes.cores_per_socket",
                                .fallback = "4",
                                .min = "1",
                                .max = "1024",
                                .help = "Cores in a socket."});
  d.part("processor",
         {.key = "nodes.processor",
          .fallback = "server-2016",
          .help = "Typical memory and kernel costs; if not named, those of the bus's day."});
  declare_bus(d, host.bus);
  declare_memory(d, host.memory);
  declare_kernel(d, host.kernel);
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
