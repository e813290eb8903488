format: 1
description: "2,048 nodes on a 200 Gb/s Slingshot 11 dragonfly of 8 groups"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 2048, sockets: 2, processor: epyc-7763, bus: pcie4-x16}
network:
  transport: slingshot
  link: 200Gb/s
  topology: {kind: dragonfly, nodes_per_switch: 16, switches_per_group: 16, global_links: 14}
mpi: {library: cray-mpich-8}
