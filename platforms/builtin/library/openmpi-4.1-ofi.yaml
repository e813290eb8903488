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
  - source: PSM2 11.2, psm_config.h, which carries the messages within a node too
    transports: [omni-path]
    mpi.shm: {eager_limit: 16000, counted_header: 0}
  - assumed: libfabric's usual choice for these
    transports: [infiniband, roce]
    mpi.provider: rxm
  - source: libfabric's fi_rxm(7), which sends segments of 16K eagerly up to 128K
    transports: [tcp]
    mpi: {eager_limit: 128KiB, fragment: 16KiB}
  - assumed: the costs of rxm over tcp
    transports: [tcp]
    mpi: {header: 64, send_overhead: 300ns, receive_overhead: 300ns}
names:
  pml: {sets: {cm: {}, ob1: {mpi.library: openmpi-4.1}, ucx: {mpi.library: openmpi-4.1-ucx}}}
  btl: {idle: "libfabric carries the messages, unless pml is ob1"}
  FI_PROVIDER:
    sets: {tcp: &tcp {network.transport: tcp}, "tcp;ofi_rxm": *tcp, sockets: *tcp,
      verbs: &rxm {mpi.provider: rxm}, "verbs;ofi_rxm": *rxm, psm2: {mpi.provider: psm2},
      opx: {mpi.provider: opx}, cxi: {mpi.provider: cxi}, efa: {mpi.provider: efa}}
  mpi_yield_when_idle: {key: mpi.wait, values: {0: spin, 1: yield}}
