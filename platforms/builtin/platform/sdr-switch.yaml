format: 1
description: "24 nodes with SDR InfiniBand on one switch"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 24, sockets: 2, cores_per_socket: 2, bus: pcie1-x8}
network:
  transport: infiniband
  link: sdr-4x
  adapter: infinihost3
  topology: {kind: switch, switch_ports: 24}
mpi: {library: mvapich-0.9.7}
