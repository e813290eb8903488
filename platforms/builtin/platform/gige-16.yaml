format: 1
description: 16 nodes on one gigabit Ethernet switch
assumed: a typical cluster of its kind, not a measured one
nodes: {count: 16, sockets: 2, cores_per_socket: 8, bus: pcie2-x4}
network:
  transport: tcp
  link: 1Gb/s
  topology: {kind: switch}
mpi: {library: openmpi-4.1}
