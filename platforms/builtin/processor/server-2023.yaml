format: 1
description: A server with DDR5 and PCIe 5, such as a fourth-generation EPYC
extends: server-2020
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.4, flops_per_cycle: 16}
  - assumed: typical of its day; a core copies a quarter faster than the 16 to 17 GB/s seen of a third-generation EPYC
    nodes.memory:
      capacity: 512GiB
      uncached_copy_rate: 14GB/s
      arrival_copy_rate: 20GB/s
      bandwidth: 300GB/s
