format: 1
description: "100 nodes of eight A100 and eight HDR adapters, on a rail-optimised fat tree"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 100, sockets: 2, cores_per_socket: 64, bus: pcie4-x16, gpus: {count: 8, model: a100-sxm}}
network:
  transport: infiniband
  link: hdr-4x
  adapter: connectx6
  adapters: 8
  routing: adaptive
  topology: {kind: fat-tree, rails: true, switch_ports: 40}
mpi: {library: openmpi-4.1-ucx}
