format: 1
description: "1,024 nodes with two 100 Gb/s ports on a Slingshot 10 dragonfly of 8 groups"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 1024, sockets: 2, processor: epyc-7742, bus: pcie4-x16}
network:
  transport: slingshot
  link: 100Gb/s
  adapters: 2
  rails: shared
  topology: {kind: dragonfly, nodes_per_switch: 8, switches_per_group: 16, global_links: 7}
mpi: {library: cray-mpich-8}
