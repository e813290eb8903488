format: 1
description: "AMD EPYC 7A53 (Trento): one socket of 64 cores, otherwise as the 7763"
extends: epyc-7763
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.0, flops_per_cycle: 16}
  - assumed: as recalled
    nodes: {sockets: 1, memory.capacity: 512GiB}
