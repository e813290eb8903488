format: 1
description: The tuned collective algorithms of Open MPI 4.1
values:
  - source: >-
      Open MPI 4.1.9, ompi/mca/coll/tuned/coll_tuned_decision_fixed.c, up to 127 ranks (for barrier,
      255). Assumed are that each last rule holds beyond that, that reduce is unsegmented as bcast
      is, the numbering of bcast's binomial tree, and the widths of chain, k-nomial and linear-sync.
    mpi.collectives.barrier:
      - {ranks_below: 4, use: recursive-doubling}
      - {ranks_below: 8, use: linear}
      - {ranks_below: 64, use: recursive-doubling}
      - {use: bruck}
    mpi.collectives.bcast:
      - ranks_below: 4
        use_below: {32: pipeline, 256: binary, 512: pipeline, 1KiB: k-nomial, 32KiB: linear,
                    128KiB: binary, 256KiB: chain, 512KiB: linear,
                    1MiB: binomial-doubling}
        use: binary
        segment: 0
      - ranks_below: 8
        use_below: {64: binary, 128: binomial-doubling, 2KiB: binary, 8KiB: binomial-doubling,
                    1MiB: linear}
        use: chain
        segment: 0
      - ranks_below: 16
        use_below: {8: k-nomial, 64: binary, 4KiB: k-nomial, 16KiB: binary,
                    32KiB: binomial-doubling}
        use: linear
      - ranks_below: 32
        use_below: {4KiB: k-nomial, 1MiB: binomial-doubling}
        use: scatter-doubling
      - ranks_below: 64
        use_below: {2KiB: binomial-doubling}
        use: k-nomial
      - {use: k-nomial}
    mpi.collectives.reduce:
      - ranks_below: 4
        use_below: {8: rabenseifner, 16: binary, 32: pipeline, 256KiB: linear, 512KiB: pipeline,
                    1MiB: chain}
        use: pipeline
        segment: 0
      - ranks_below: 8
        use_below: {4KiB: binary, 64KiB: chain, 256KiB: binomial, 512KiB: linear, 1MiB: binomial}
        use: linear
        segment: 0
      - ranks_below: 16
        use_below: {8KiB: binary}
        use: binomial
      - ranks_below: 32
        use_below: {4KiB: binary}
        use: binomial
      - {use: binomial}
    mpi.collectives.allreduce:
      - ranks_below: 4
        use_below: {8: ring, 4KiB: recursive-doubling, 8KiB: ring, 16KiB: recursive-doubling,
                    64KiB: ring, 256KiB: segmented-ring}
        use: rabenseifner
      - ranks_below: 8
        use_below: {16: ring, 8KiB: recursive-doubling}
        use: rabenseifner
      - ranks_below: 16
        use_below: {8KiB: recursive-doubling}
        use: rabenseifner
      - ranks_below: 32
        use_below: {64: segmented-ring, 4KiB: recursive-doubling}
        use: rabenseifner
      - ranks_below: 64
        use_below: {128: segmented-ring}
        use: rabenseifner
      - use_below: {256KiB: recursive-doubling}
        use: rabenseifner
    mpi.collectives.allgather:
      - {ranks_below: 3, use: two-process}
      - {ranks_below: 32, use: recursive-doubling}
      - ranks_below: 64
        use_below: {1KiB: recursive-doubling, 64KiB: neighbour-exchange}
        use: ring
      - use_below: {512: recursive-doubling, 64KiB: neighbour-exchange}
        use: ring
    mpi.collectives.alltoall:
      - ranks_below: 3
        use_below: {2: pairwise, 4: two-process, 16: pairwise, 64: two-process, 256: pairwise,
                    4KiB: two-process, 32KiB: pairwise, 256KiB: linear-sync,
                    1MiB: two-process}
        use: pairwise
      - ranks_below: 8
        use_below: {8KiB: linear-sync, 16KiB: linear, 64KiB: linear-sync, 512KiB: linear,
                    1MiB: pairwise}
        use: linear
      - ranks_below: 16
        use_below: {256KiB: linear-sync}
        use: linear
      - ranks_below: 32
        use_below: {4: linear-sync, 512: bruck, 8KiB: linear-sync, 32KiB: linear,
                    256KiB: linear-sync, 512KiB: linear}
        use: linear-sync
      - ranks_below: 64
        use_below: {512: bruck, 512KiB: linear}
        use: linear-sync
      - use_below: {1KiB: bruck, 2KiB: linear, 4KiB: linear-sync, 256KiB: linear}
        use: pairwise
    mpi.collectives.reduce_scatter:
      - ranks_below: 4
        use_below: {64KiB: ring, 128KiB: butterfly}
        use: ring
      - ranks_below: 8
        use_below: {8: binomial, 256KiB: recursive-halving}
        use: ring
      - ranks_below: 32
        use_below: {256KiB: recursive-halving}
        use: ring
      - ranks_below: 64
        use_below: {64: binomial, 2KiB: recursive-halving, 512KiB: butterfly}
        use: ring
      - use_below: {256: binomial, 512: recursive-halving, 2KiB: butterfly,
                    4KiB: recursive-halving}
        use: butterfly
    mpi.collectives.gather:
      - ranks_below: 4
        use_below: {2: linear-sync, 4: linear, 32KiB: binomial, 64KiB: linear, 128KiB: binomial}
        use: linear-sync
      - ranks_below: 8
        use_below: {1KiB: binomial, 8KiB: linear, 32KiB: binomial, 256KiB: linear}
        use: linear-sync
      - {use: binomial}
    mpi.collectives.scatter:
      - ranks_below: 4
        use_below: {2: linear-nonblocking, 128KiB: linear, 256KiB: linear-nonblocking}
        use: linear
      - ranks_below: 8
        use_below: {2KiB: binomial, 4KiB: linear, 8KiB: binomial, 32KiB: linear,
                    1MiB: linear-nonblocking}
        use: linear
      - ranks_below: 16
        use_below: {16KiB: binomial, 1MiB: linear-nonblocking}
        use: linear
      - ranks_below: 32
        use_below: {16KiB: binomial, 32KiB: linear}
        use: linear-nonblocking
      - ranks_below: 64
        use_below: {512: binomial, 8KiB: linear-nonblocking, 16KiB: binomial}
        use: linear-nonblocking
      - use_below: {512: binomial}
        use: linear-nonblocking
  - assumed: as in earlier releases
    mpi.collectives.alltoallv: pairwise
