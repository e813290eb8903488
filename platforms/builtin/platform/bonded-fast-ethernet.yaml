format: 1
description: 16 Pentium 4 nodes of 2002, each with three Fast Ethernet cards bonded over three switches
source: the cards, bond, switches and library of a report to a cluster mailing list, 2002; the bus is assumed
nodes: {count: 16, sockets: 1, cores_per_socket: 1, bus: pci-32-33}
network:
  transport: tcp
  link: 100Mb/s
  adapters: 3
  bonding: {mode: balance-rr}
  topology: {kind: switch, switch_ports: 16}
mpi: {library: lam-6.5}
