format: 1
description: "324 nodes on a full QDR fat tree of 36-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 324, sockets: 2, cores_per_socket: 6, bus: pcie2-x8}
network:
  transport: infiniband
  link: qdr-4x
  adapter: connectx
  topology: {kind: fat-tree, switch_ports: 36}
mpi: {library: mvapich2-1.8}
