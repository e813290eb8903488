format: 1
description: "The LCC2 teaching cluster: dual quad-core nodes with DDR InfiniBand, Open MPI 4.0"
source: github.com/Buchenherz/uibk_parsys_19, University of Innsbruck; DDR and the bus are inferred
nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
mpi: {library: openmpi-4.0}
