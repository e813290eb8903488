format: 1
description: "Intel Xeon 6980P (Granite Rapids): 128 cores on 3 dies, 12 channels of DDR5-6400"
extends: xeon-8480
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.0, flops_per_cycle: 32}
  - assumed: as recalled, as a NUMA domain for each die, with six UPI links
    nodes.cores_per_socket: 128
    nodes.processor: {cores: 128, cores_per_cache: 43, memory_domains: 3}
    nodes.memory:
      capacity: 768GiB
      cache: 253MiB
      shared_copy_rate: 14GB/s
      uncached_copy_rate: 10GB/s
      bandwidth: 500GB/s
      socket_link: 115GB/s
      same_cache: {latency: 120ns, rate: 11GB/s}
      same_socket: {latency: 180ns, rate: 9GB/s}
      cross_socket.latency: 400ns
