format: 1
description: The collective algorithms of MPICH 3
values:
  - source: MPICH 3.2, src/mpi/coll
    mpi.collectives.two_level: true
    mpi.collectives.barrier:
      - {use: dissemination}
    mpi.collectives.bcast:
      - {size_below: 12288, use: binomial}
      - {ranks_below: 8, use: binomial}
      - {size_below: 512KiB, ranks: power-of-two, use: scatter-doubling}
      - {use: scatter-ring}
    mpi.collectives.reduce:
      - {size_below: 2049, use: binomial}
      - {use: rabenseifner}
    mpi.collectives.allreduce:
      - {size_below: 2049, use: recursive-doubling}
      - {use: rabenseifner}
    mpi.collectives.allgather:
      - {total_below: 512KiB, ranks: power-of-two, use: recursive-doubling}
      - {total_below: 80KiB, use: bruck}
      - {use: ring}
    mpi.collectives.alltoall:
      - {size_below: 257, ranks_from: 8, use: bruck}
      - {size_below: 32769, use: scattered, width: 32}
      - {use: pairwise}
    mpi.collectives.reduce_scatter:
      - {size_below: 512KiB, use: recursive-halving}
      - {use: pairwise}
    mpi.collectives.gather: binomial
    mpi.collectives.scatter: binomial
  - assumed: as an alltoall of medium size
    mpi.collectives.alltoallv: scattered
