format: 1
description: "2,048 nodes on a full NDR fat tree of 64-port switches, with adaptive routing"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 2048, sockets: 2, cores_per_socket: 56, bus: pcie5-x16}
network:
  transport: infiniband
  link: ndr-4x
  adapter: connectx7
  routing: adaptive
  topology: {kind: fat-tree, switch_ports: 64}
mpi: {library: openmpi-4.1-ucx}
