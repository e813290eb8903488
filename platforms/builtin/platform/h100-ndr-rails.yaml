format: 1
description: "128 nodes of eight H100 and eight NDR adapters, on a rail-optimised fat tree"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 128, sockets: 2, cores_per_socket: 56, bus: pcie5-x16, gpus: {count: 8, model: h100-sxm}}
network:
  transport: infiniband
  link: ndr-4x
  adapter: connectx7
  adapters: 8
  routing: adaptive
  topology: {kind: fat-tree, rails: true, switch_ports: 64}
mpi: {library: openmpi-4.1-ucx}
