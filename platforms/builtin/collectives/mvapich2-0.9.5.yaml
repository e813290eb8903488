format: 1
description: The collective algorithms of MVAPICH2 0.9.5
extends: mpich-3
values:
  - source: MVAPICH2 0.9.5; shared-memory collectives came with 0.9.8 (CHANGELOG)
    mpi.collectives.two_level: false
  - source: >-
      MVAPICH2 0.9.5, src/include/mpiimpl.h and src/mpi/coll. That the five entries of its table
      are for 2, 3-4, 5-8, 9-16 and more ranks is assumed.
    mpi.collectives.bcast:
      - {ranks_below: 9, use: binomial}
      - {size_below: 16KiB, use: binomial}
      - {size_below: 512KiB, ranks: power-of-two, use: scatter-doubling}
      - {use: scatter-ring}
    mpi.collectives.reduce:
      - {size_below: 4KiB, use: binomial}
      - {ranks_below: 3, use: binomial}
      - {use: rabenseifner}
    mpi.collectives.allreduce:
      - {size_below: 4KiB, use: recursive-doubling}
      - {ranks_below: 3, use: recursive-doubling}
      - {use: rabenseifner}
names: none
