format: 1
description: The collective algorithms of MVAPICH2 1.8 to 2.3, without their per-machine tuning tables
extends: mpich-3
values:
  - assumed: the rules of the MPICH that it is built on, with two levels for its shared-memory collectives
    mpi.collectives.two_level: true
names: none
