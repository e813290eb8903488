format: 1
description: The tuned collective algorithms of Open MPI 1.10, also used for 1.6
values:
  - source: Open MPI 1.10, ompi/mca/coll/tuned/coll_tuned_decision_fixed.c
    mpi.collectives.barrier:
      - {ranks_below: 3, use: two-process}
      - {ranks: power-of-two, use: recursive-doubling}
      - {use: bruck}
    mpi.collectives.allreduce:
      - {size_below: 10000, use: recursive-doubling}
      - {ranks_from: 0, bytes_per_rank: 1048576, use: ring}
      - {use: segmented-ring, segment: 1MiB}
    mpi.collectives.allgather:   # these give way to bruck and ring at rank counts that do not suit them
      - {total_below: 50000, use: recursive-doubling}
      - {use: neighbour-exchange}
    mpi.collectives.alltoall:
      - {size_below: 1000, ranks_from: 13, use: bruck}
      - {size_below: 2000, use: linear}
      - {use: pairwise}
    mpi.collectives.reduce_scatter:
      - {size_below: 12289, use: recursive-halving}
      - {size_below: 262145, ranks: power-of-two, use: recursive-halving}
      - {ranks_from: 8, bytes_per_rank: 833.3333334, use: recursive-halving}
      - {use: ring}
    mpi.collectives.scatter:
      - {size_below: 300, ranks_from: 11, use: binomial}
      - {use: linear}
  - source: >-
      Open MPI 1.10, coll_tuned_decision_fixed.c, for the first two rules of bcast, the first three
      of reduce and the cut-offs of gather. Assumed, from recollection of that file: the later rules,
      with their lines in size and ranks, gather's segments, and the numbering of bcast's binomial tree.
    mpi.collectives.bcast:
      - {size_below: 2048, use: binomial-doubling}
      - {size_below: 370728, use: split-binary, segment: 1KiB}
      - {ranks_below: 2.1102, bytes_per_rank: 619809, use: pipeline, segment: 128KiB}
      - {ranks_below: 13, use: split-binary, segment: 8KiB}
      - {ranks_below: 1.1787, bytes_per_rank: 422315, use: pipeline, segment: 64KiB}
      - {ranks_below: 8.7936, bytes_per_rank: 311352, use: pipeline, segment: 16KiB}
      - {use: pipeline, segment: 8KiB}
    mpi.collectives.reduce:
      - {size_below: 512, ranks_below: 8, use: linear}
      - {size_below: 2048, use: binomial}
      - {size_below: 20KiB, ranks_below: 8, use: binomial}
      - {ranks_from: 1.3496, bytes_per_rank: 1702, use: binomial, segment: 1KiB}
      - {ranks_from: 9.7128, bytes_per_rank: 24976, use: pipeline, segment: 1KiB}
      - {ranks_from: 1.1614, bytes_per_rank: 24265, use: binary, segment: 32KiB}
      - {ranks_from: 1.6761, bytes_per_rank: 310303, use: pipeline, segment: 32KiB}
      - {use: pipeline, segment: 64KiB}
    mpi.collectives.gather:
      - {size_below: 6001, ranks_from: 61, use: binomial}
      - {size_below: 1KiB, ranks_from: 11, use: binomial}
      - {size_below: 6001, use: linear}
      - {size_below: 92161, use: linear-sync, segment: 1KiB}
      - {use: linear-sync, segment: 32KiB}
  - assumed: as a long alltoall
    mpi.collectives.alltoallv: pairwise
