format: 1
description: HPE Cray MPICH 8 (2020)
extends: mpich-4
transports: [infiniband, roce, tcp, slingshot]
values:
  - source: the settings that Cray MPICH 8.1.17 prints
    mpi:
      collectives: cray-mpich-8
      shm: {eager_limit: 8KiB, counted_header: 1, copy_below: 0, rendezvous: get, single_copy: mapped}
names:
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE: none
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_NUM_CELLS: none
  MPIR_CVAR_CH4_IPC_XPMEM_P2P_THRESHOLD: none
  MPIR_CVAR_CH4_XPMEM_ENABLE: none
  MPIR_CVAR_CH4_CMA_ENABLE: none
  MPICH_SMP_SINGLE_COPY_SIZE: mpi.shm.eager_limit
  MPICH_SMP_SINGLE_COPY_MODE:
    - {key: mpi.shm.rendezvous, values: {XPMEM: get, CMA: get, NONE: copy}}
    - {key: mpi.shm.single_copy, values: {XPMEM: mapped, CMA: kernel, NONE: mapped}}
