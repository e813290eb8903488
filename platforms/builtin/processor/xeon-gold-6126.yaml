format: 1
description: "Intel Xeon Gold 6126 (Skylake): 12 cores, 6 channels of DDR4-2666"
extends: xeon-gold-6142
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.6, flops_per_cycle: 32}
  - assumed: as recalled
    nodes.cores_per_socket: 12
    nodes.processor: {cores: 12}
    nodes.memory.cache: 31MiB
