format: 1
description: "288 nodes on a 2:1 FDR fat tree of 36-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 288, sockets: 2, cores_per_socket: 8, bus: pcie3-x8}
network:
  transport: infiniband
  link: fdr-4x
  adapter: connectx3
  topology: {kind: fat-tree, switch_ports: 36, uplinks: 12}
mpi: {library: mvapich2-2.3}
