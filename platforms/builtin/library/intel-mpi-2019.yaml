format: 1
description: Intel MPI 2019, over libfabric, whose mlx provider runs UCX on InfiniBand and RoCE
extends: mpich-4
values:
  - assumed: copies through cells whose sizes it sets for each processor and does not publish
    mpi:
      collectives: intel-mpi-2019
      shm: {eager_limit: 32KiB, fragment: 32KiB, cells: 64, queue: 1MiB, inline_limit: 64,
        copy_below: 0, rendezvous: copy}
  - assumed: libfabric's layer above UCX
    transports: [infiniband, roce]
    mpi: {send_overhead: 110ns, receive_overhead: 90ns}
names:
  MPIR_CVAR_NOLOCAL: none
  I_MPI_FABRICS:
    sets: {"shm:ofi": &shm {mpi.on_node: shared-memory}, shm: *shm, ofi: {mpi.on_node: network}}
  FI_PROVIDER: &providers
    - {transports: [infiniband, roce], sets: {mlx: {}}}
    - sets: {tcp: &tcp {network.transport: tcp}, "tcp;ofi_rxm": *tcp, sockets: *tcp,
        verbs: &rxm {mpi.provider: rxm}, "verbs;ofi_rxm": *rxm, psm2: {mpi.provider: psm2},
        opx: {mpi.provider: opx}, cxi: {mpi.provider: cxi}, efa: {mpi.provider: efa}}
  I_MPI_OFI_PROVIDER: *providers
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE: none
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_NUM_CELLS: none
  MPIR_CVAR_CH4_IPC_XPMEM_P2P_THRESHOLD: none
  MPIR_CVAR_CH4_XPMEM_ENABLE: none
  MPIR_CVAR_CH4_CMA_ENABLE: none
  MPIR_CVAR_ASYNC_PROGRESS: none
  I_MPI_EAGER_THRESHOLD: {idle: "from 2019 the provider sets this limit; see mpi.eager_limit"}
  I_MPI_SHM_CELL_BWD_SIZE: mpi.shm.fragment
  I_MPI_SHM_CELL_BWD_NUM: mpi.shm.cells
  I_MPI_SHM_HEAP: {key: mpi.shm.rendezvous, values: {0: copy, 1: get}}
  I_MPI_ASYNC_PROGRESS: {key: mpi.progress, values: {0: in-calls, 1: async}}
