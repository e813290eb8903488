format: 1
description: "256 nodes with 100 Gb/s RoCE on a full leaf-spine of 32-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 256, sockets: 2, cores_per_socket: 20, bus: pcie3-x16}
network:
  transport: roce
  link: 100Gb/s
  adapter: connectx5
  topology: {kind: fat-tree, switch_ports: 32}
mpi: {library: openmpi-4.1-ucx}
