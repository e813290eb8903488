format: 1
description: LAM/MPI 7 (2004), with the usysv RPI, which spins on shared memory
extends: lam-6.5
transports: [infiniband, roce, tcp]
values:
  - source: LAM 7.0, lam_rpi_usysv_setup.m4; the LAM mailing list, January 2005
    mpi:
      on_node: shared-memory
      shm: {eager_limit: 8KiB, wait: spin, rendezvous: copy, fragment: 1MiB, queue: 1MiB}
  - assumed: one postbox for each pair of ranks
    mpi.shm.cells: 1
names:
  rpi_usysv_short: mpi.shm.eager_limit
