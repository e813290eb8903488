format: 1
description: "1,056 nodes on an HDR dragonfly of 33 groups, with adaptive routing"
assumed: a typical cluster of its day, not a particular one
nodes: {count: 1056, sockets: 2, cores_per_socket: 64, processor: epyc-7763, bus: pcie4-x16}
network:
  transport: infiniband
  link: hdr-4x
  adapter: connectx6
  routing: adaptive
  topology: {kind: dragonfly, nodes_per_switch: 4, switches_per_group: 8, global_links: 4}
mpi: {library: openmpi-4.1-ucx}
