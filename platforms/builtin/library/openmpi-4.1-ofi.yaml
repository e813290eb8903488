format: 1
description: Open MPI 4.1 over libfabric
values:
  - source: Open MPI 4.1, ompi/mca/coll/tuned; libfabric's fi_shm(7) for the eager limit on a node
    mpi: {collectives: openmpi-4.1, shm.eager_limit: 4KiB}
  - assumed: the shm provider's queue and kernel copy (CMA), and costs on a processor of its day
    mpi:
      call_overhead: 40ns
      shm: {fragment: 4KiB, queue: 4MiB, cells: 1024, one_queue: true, inline_limit: 192,
        rendezvous: get, single_copy: kernel, send_overhead: 90ns, receive_overhead: 90ns}
  - source: libfabric's fi_rxm(7), which sends segments of 16K eagerly up to 128K
    transports: [infiniband, roce, tcp]
    mpi: {eager_limit: 128KiB, fragment: 16KiB}
  - assumed: the costs of rxm over tcp
    transports: [tcp]
    mpi: {header: 64, send_overhead: 300ns, receive_overhead: 300ns}
names:
  mpi_yield_when_idle: {key: mpi.wait, values: {0: spin, 1: yield}}
