format: 1
description: The basic collective algorithms of LAM/MPI 6.5 and 7
values:
  - assumed: linear up to four ranks and binomial above, with the others built from these
    mpi.collectives.barrier: &linear_or_tree
      - {ranks_below: 5, use: linear}
      - {use: binomial}
    mpi.collectives.bcast: *linear_or_tree
    mpi.collectives.reduce: *linear_or_tree
    mpi.collectives.allreduce: *linear_or_tree
    mpi.collectives.reduce_scatter: *linear_or_tree
    mpi.collectives.allgather: linear
    mpi.collectives.alltoall: linear
    mpi.collectives.alltoallv: linear
    mpi.collectives.gather: linear
    mpi.collectives.scatter: linear
    mpi.collectives.scan: linear
    mpi.collectives.exscan: linear
