format: 1
description: "Intel Xeon Platinum 8358 (Ice Lake): 32 cores, 8 channels of DDR4-3200"
extends: server-2020
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.6, flops_per_cycle: 32}
  - assumed: a full slot of its generation
    nodes.bus: pcie4-x16
  - source: twice the time of one line in github.com/nviennot/core-to-core-latency, on the Xeon 8375C
    nodes.memory: {same_socket.latency: 100ns, cross_socket.latency: 220ns}
  - assumed: as recalled, with three UPI links, and typical rates of one core
    nodes.cores_per_socket: 32
    nodes.processor: {cores: 32}
    nodes.memory:
      core_cache: 1280KiB
      cache: 88MiB
      copy_rate: 28GB/s
      shared_copy_rate: 12GB/s
      uncached_copy_rate: 8GB/s
      arrival_copy_rate: 12GB/s
      bandwidth: 160GB/s
      socket_link: 28GB/s
      same_socket.rate: 11GB/s
      cross_socket.rate: 6GB/s
    nodes.kernel: {cross_copy_rate: 16GB/s, contended_pin: 150ns}
  - calibration: half as much again, as on a Gold 6126
    case: edr-orfeo-thin-2024
    nodes.kernel.contended_pin: 230ns
