format: 1
description: "2,592 nodes on a full XDR fat tree of 144-port switches, with adaptive routing"
assumed: a cluster to come, not a particular one; it takes a PCIe 6 slot to fill the link
nodes: {count: 2592, sockets: 2, cores_per_socket: 64, bus: pcie6-x16}
network:
  transport: infiniband
  link: xdr-4x
  adapter: connectx8
  routing: adaptive
  topology: {kind: fat-tree, switch_ports: 144}
mpi: {library: openmpi-4.1-ucx}
