format: 1
description: "128 instances with 100 Gb/s EFA in a placement group, taken to be a full fat tree"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 128, sockets: 2, processor: xeon-8124m, bus: pcie3-x16}
network:
  transport: efa
  link: 100Gb/s
  topology: {kind: fat-tree, switch_ports: 32}
mpi: {library: openmpi-4.1-ofi}
