format: 1
description: "Eight dual quad-core nodes with DDR InfiniBand on one switch, MVAPICH 0.9.7"
source: a report from Bilkent University on the Beowulf list; the adapter, bus and processor are assumed
nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
mpi: {library: mvapich-0.9.7}
