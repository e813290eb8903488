format: 1
description: "AMD EPYC 7H12 (Rome): the 7742 with a faster clock"
extends: epyc-7742
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.6, flops_per_cycle: 16}
  - source: CSC's user guide, on Mahti
    nodes.cores_per_socket: 64
    nodes.processor: {cores: 64, cores_per_cache: 4, memory_domains: 4}
