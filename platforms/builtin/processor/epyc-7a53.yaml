format: 1
description: "AMD EPYC 7A53 (Trento): one socket of 64 cores, otherwise as the 7763"
extends: epyc-7763
values:
  - assumed: as recalled
    nodes: {sockets: 1, memory.capacity: 512GiB}
