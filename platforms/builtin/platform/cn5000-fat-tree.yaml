format: 1
description: "576 nodes on a full 400 Gb/s CN5000 fat tree of 48-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 576, sockets: 2, processor: epyc-9654, bus: pcie5-x16}
network:
  transport: omni-path
  link: 400Gb/s
  topology: {kind: fat-tree, switch_ports: 48}
mpi: {library: openmpi-5}
