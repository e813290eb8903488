format: 1
description: "Intel Xeon Platinum 8460Y+ (Sapphire Rapids): 40 cores, 8 channels of DDR5-4800"
extends: xeon-8480
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.0, flops_per_cycle: 32}
  - assumed: as recalled
    nodes.cores_per_socket: 40
    nodes.processor: {cores: 40}
    nodes.memory.cache: 185MiB
