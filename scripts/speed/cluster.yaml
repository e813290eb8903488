format: 1
# cluster.xml is the same tree for SMPI.
nodes: {count: 512, sockets: 1, cores_per_socket: 4, bus: pcie3-x16}
network:
  transport: infiniband
  link: edr-4x
  topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 8}
mpi: {library: openmpi-4.1-ucx}
