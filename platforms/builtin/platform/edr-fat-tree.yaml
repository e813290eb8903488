format: 1
description: "648 nodes on a full EDR fat tree of 36-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 648, sockets: 2, cores_per_socket: 20, bus: pcie3-x16}
network:
  transport: infiniband
  link: edr-4x
  adapter: connectx5
  topology: {kind: fat-tree, switch_ports: 36}
mpi: {library: openmpi-4.1-ucx}
