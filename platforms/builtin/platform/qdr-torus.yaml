format: 1
description: "768 nodes on a 4 x 4 x 4 torus of QDR switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 768, sockets: 2, cores_per_socket: 6, bus: pcie2-x8}
network:
  transport: infiniband
  link: qdr-4x
  adapter: connectx
  topology: {kind: torus, dimensions: [4, 4, 4], nodes_per_switch: 12}
mpi: {library: mvapich2-1.8}
