format: 1
description: 64 nodes on a full 100 Gb/s Ethernet leaf-spine network
assumed: a typical cluster of its kind, not a measured one
nodes: {count: 64, sockets: 2, cores_per_socket: 32, bus: pcie4-x16}
network:
  transport: tcp
  link: 100Gb/s
  topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 16}
mpi: {library: openmpi-4.1}
