format: 1
description: The collective algorithms of MPICH 1.2 and of MVAPICH 0.9, which is built on it
extends: mpich-3
values:
  - assumed: the cut-offs of later MPICH releases, without their two-level forms
    mpi.collectives.two_level: false
    mpi.collectives.barrier: recursive-doubling
names: none
