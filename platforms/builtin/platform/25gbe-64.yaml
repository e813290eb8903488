format: 1
description: 64 nodes on a 25 Gb/s Ethernet leaf-spine network, oversubscribed 2:1
assumed: a typical cluster of its kind, not a measured one
nodes: {count: 64, sockets: 2, cores_per_socket: 16, bus: pcie3-x8}
network:
  transport: tcp
  link: 25Gb/s
  topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 8}
mpi: {library: openmpi-4.1}
