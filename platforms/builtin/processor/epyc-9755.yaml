format: 1
description: "AMD EPYC 9755 (Turin): 128 cores on 16 dies, 12 channels of DDR5-6000"
extends: epyc-9654
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.7, flops_per_cycle: 32}
  - assumed: as recalled, and typical rates of one core
    nodes.cores_per_socket: 128
    nodes.processor: {cores: 128}
    nodes.memory:
      copy_rate: 50GB/s
      uncached_copy_rate: 22GB/s
      bandwidth: 480GB/s
      die_read: 64GB/s
      die_write: 45GB/s
      same_cache.latency: 90ns
      same_socket.latency: 300ns
      cross_socket.latency: 520ns
    nodes.kernel.contended_pin: 450ns
