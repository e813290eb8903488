format: 1
description: "800 nodes on a full HDR fat tree of 40-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 800, sockets: 2, cores_per_socket: 64, processor: epyc-7763, bus: pcie4-x16}
network:
  transport: infiniband
  link: hdr-4x
  adapter: connectx6
  topology: {kind: fat-tree, switch_ports: 40}
mpi: {library: openmpi-4.1-ucx}
