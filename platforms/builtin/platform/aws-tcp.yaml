format: 1
description: 32 AWS c5n.18xlarge instances in a placement group, with TCP over ENA
assumed: one switch stands in for AWS's network, whose layout is not published
nodes: {count: 32, sockets: 2, cores_per_socket: 18, processor: xeon-8124m, bus: pcie3-x16}
network:
  transport: tcp
  link: 100Gb/s
  adapter: ena
  tcp: {mtu: 9001}
  topology: {kind: switch}
mpi: {library: openmpi-4.1}
