format: 1
description: "1,024 nodes on a full NDR200 fat tree, two to a port of 64-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 1024, sockets: 2, cores_per_socket: 96, processor: epyc-9654, bus: pcie5-x16}
network:
  transport: infiniband
  link: ndr-2x
  adapter: connectx7
  routing: adaptive
  topology: {kind: fat-tree, switch_ports: 64}
mpi: {library: openmpi-4.1-ucx}
