format: 1
description: 32 nodes on one 10 Gb/s Ethernet switch
assumed: a typical cluster of its kind, not a measured one
nodes: {count: 32, sockets: 2, cores_per_socket: 8, bus: pcie2-x8}
network:
  transport: tcp
  link: 10Gb/s
  topology: {kind: switch}
mpi: {library: openmpi-4.1}
