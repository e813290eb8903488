format: 1
description: "576 nodes on a full Omni-Path 100 fat tree of 48-port switches"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 576, sockets: 2, processor: xeon-gold-6142, bus: pcie3-x16}
network:
  transport: omni-path
  link: 100Gb/s
  topology: {kind: fat-tree, switch_ports: 48}
mpi: {library: intel-mpi-2019}
