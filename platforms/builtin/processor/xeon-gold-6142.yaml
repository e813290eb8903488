format: 1
description: "Intel Xeon Gold 6142 (Skylake): 16 cores, 6 channels of DDR4-2666"
extends: server-2016
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.6, flops_per_cycle: 32}
  - assumed: a full slot of its generation
    nodes.bus: pcie3-x16
  - source: github.com/hpc-uk/archer-benchmarks; its STREAM triad of 72 GB/s leaves out the lines read to be written
    nodes.cores_per_socket: 16
    nodes.processor: {cores: 16}
    nodes.memory.bandwidth: 96GB/s
  - source: twice the time of one line in github.com/nviennot/core-to-core-latency, on the Xeon 6242
    nodes.memory: {same_socket.latency: 95ns, cross_socket.latency: 270ns}
  - assumed: the caches as recalled, two UPI links, and typical rates of one core
    nodes.memory:
      capacity: 192GiB
      core_cache: 1MiB
      cache: 38MiB
      copy_rate: 22GB/s
      shared_copy_rate: 10GB/s
      uncached_copy_rate: 6GB/s
      socket_link: 17GB/s
      same_socket.rate: 9GB/s
      cross_socket.rate: 4GB/s
    nodes.kernel: {cross_copy_rate: 13GB/s, contended_pin: 150ns}
  - calibration: the fitted curves on a node, and the linear broadcasts, of a Gold 6126
    case: edr-orfeo-thin-2024
    nodes.memory: {same_socket.latency: 65ns, shared_copy_rate: 14GB/s}
    nodes.kernel: {cross_copy_call: 1.2us, cross_copy_rate: 16GB/s, contended_pin: 230ns}
