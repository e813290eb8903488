format: 1
description: "NVIDIA Grace: 72 Arm cores with LPDDR5X"
extends: server-2023
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 3.1, flops_per_cycle: 16}
  - assumed: a full slot of its generation
    nodes.bus: pcie5-x16
  - source: NVIDIA's Grace CPU benchmarking guide; a module of 480 GB has less bandwidth
    nodes.cores_per_socket: 72
    nodes.processor: {cores: 72}
    nodes.memory: {cache: 114MiB, bandwidth: 440GB/s}
  - assumed: as recalled, with the pages of 64 KiB that its makers advise, and typical rates of one core
    nodes.memory:
      capacity: 240GiB
      core_cache: 1MiB
      copy_rate: 40GB/s
      shared_copy_rate: 25GB/s
      uncached_copy_rate: 16GB/s
      socket_link: 150GB/s
      same_socket: {latency: 160ns, rate: 14GB/s}
      cross_socket: {latency: 700ns, rate: 6GB/s}
    nodes.kernel: {page: 64KiB, page_fault: 3us, cross_copy_rate: 25GB/s, contended_pin: 240ns}
