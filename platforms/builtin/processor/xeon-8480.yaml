format: 1
description: "Intel Xeon Platinum 8480+ (Sapphire Rapids): 56 cores, 8 channels of DDR5-4800"
extends: server-2023
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.0, flops_per_cycle: 32}
  - assumed: a full slot of its generation
    nodes.bus: pcie5-x16
  - assumed: as recalled, as one NUMA domain with four UPI links, and typical rates of one core
    nodes.cores_per_socket: 56
    nodes.processor: {cores: 56}
    nodes.memory:
      core_cache: 2MiB
      cache: 217MiB
      copy_rate: 28GB/s
      shared_copy_rate: 12GB/s
      uncached_copy_rate: 8GB/s
      arrival_copy_rate: 12GB/s
      bandwidth: 240GB/s
      socket_link: 52GB/s
      same_socket: {latency: 120ns, rate: 10GB/s}
      cross_socket: {latency: 280ns, rate: 6GB/s}
    nodes.kernel: {cross_copy_rate: 16GB/s, contended_pin: 180ns}
  - calibration: half as much again, as on a Gold 6126
    case: edr-orfeo-thin-2024
    nodes.kernel.contended_pin: 270ns
