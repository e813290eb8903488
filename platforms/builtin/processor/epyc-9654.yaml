format: 1
description: "AMD EPYC 9654 (Genoa): 96 cores on 12 dies, 12 channels of DDR5-4800"
extends: epyc-7763
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.4, flops_per_cycle: 16}
  - assumed: a full slot of its generation
    nodes.bus: pcie5-x16
  - source: STREAM on a sibling part in Azure's HBv4 documentation
    nodes.memory.bandwidth: 380GB/s
  - assumed: as recalled, and typical rates of one core
    nodes.cores_per_socket: 96
    nodes.processor: {cores: 96}
    nodes.memory:
      capacity: 768GiB
      core_cache: 1MiB
      copy_rate: 40GB/s
      uncached_copy_rate: 19GB/s
      arrival_copy_rate: 20GB/s
      reduce_rate: 14GB/s
      die_read: 58GB/s
      die_write: 29GB/s
      socket_link: 90GB/s
      same_cache.latency: 50ns
      same_socket.latency: 220ns
      cross_socket.latency: 440ns
    nodes.kernel: {cross_copy_rate: 20GB/s, contended_pin: 330ns}
  - calibration: the share of the links' rate that an EPYC 7742 reaches
    case: slingshot-archer2-2020
    nodes.memory.socket_link: 43GB/s
