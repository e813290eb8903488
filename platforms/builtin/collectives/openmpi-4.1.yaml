format: 1
description: The tuned collective algorithms of Open MPI 4.1
extends: openmpi-4.0
values:
  - source: >-
      Open MPI 4.1.4, ompi/mca/coll/tuned/coll_tuned_decision_fixed.c, for commutative operations. It
      passes no fan-out, segment size or limit on requests, so its chain is written as pipeline, its
      segmented ring as ring and its linear-sync alltoall as linear.
    mpi.collectives.barrier:
      - {ranks_below: 4, use: recursive-doubling}
      - {ranks_below: 8, use: linear}
      - {ranks_below: 64, use: recursive-doubling}
      - {ranks_below: 256, use: bruck}
      - {ranks_below: 512, use: binomial}
      - {ranks_below: 1024, use: bruck}
      - {ranks_below: 4096, use: binomial}
      - {use: bruck}
    mpi.collectives.bcast:
      - ranks_below: 4
        use_below: {32: pipeline, 256: binary, 512: pipeline, 1KiB: k-nomial, 32KiB: linear,
                    128KiB: binary, 256KiB: pipeline, 512KiB: linear, 1MiB: binomial-doubling}
        use: binary
        segment: 0
      - ranks_below: 8
        use_below: {64: binary, 128: binomial-doubling, 2KiB: binary, 8KiB: binomial-doubling,
                    1MiB: linear}
        use: pipeline
        segment: 0
      - ranks_below: 16
        use_below: {8: k-nomial, 64: binary, 4KiB: k-nomial, 16KiB: binary,
                    32KiB: binomial-doubling}
        use: linear
      - ranks_below: 32
        use_below: {4KiB: k-nomial, 1MiB: binomial-doubling}
        use: scatter-doubling
      - {ranks_below: 64, use_below: {2KiB: binomial-doubling}, use: k-nomial}
      - {ranks_below: 128, use: k-nomial}
      - ranks_below: 256
        use_below: {2: binomial-doubling, 16KiB: binary, 32KiB: linear, 64KiB: binary}
        use: k-nomial
      - ranks_below: 1024
        use_below: {16KiB: k-nomial, 32KiB: split-binary}
        use: k-nomial
        segment: 0
      - {ranks_below: 2048, use_below: {512KiB: k-nomial}, use: scatter-doubling}
      - {ranks_below: 4096, use_below: {256KiB: k-nomial}, use: scatter-doubling}
      - {use_below: {8KiB: k-nomial, 16KiB: binary, 256KiB: k-nomial}, use: scatter-doubling}
    mpi.collectives.reduce:
      - ranks_below: 4
        use_below: {8: rabenseifner, 16: binary, 32: pipeline, 256KiB: linear}
        use: pipeline
        segment: 0
      - ranks_below: 8
        use_below: {4KiB: binary, 64KiB: pipeline, 256KiB: binomial, 512KiB: linear, 1MiB: binomial}
        use: linear
        segment: 0
      - {ranks_below: 16, use_below: {8KiB: binary}, use: binomial}
      - {ranks_below: 32, use_below: {4KiB: binary}, use: binomial}
      - {ranks_below: 256, use: binomial}
      - {ranks_below: 512, use_below: {8KiB: binomial, 16KiB: in-order-binary}, use: binomial}
      - {ranks_below: 2048, use: binomial}
      - ranks_below: 4096
        use_below: {512: binomial, 1KiB: in-order-binary, 8KiB: binomial, 16KiB: in-order-binary}
        use: binomial
      - use_below: {16: binomial, 32: in-order-binary, 1KiB: binomial, 2KiB: in-order-binary,
                    8KiB: binomial, 16KiB: in-order-binary}
        use: binomial
    mpi.collectives.allreduce:
      - ranks_below: 4
        use_below: {8: ring, 4KiB: recursive-doubling, 8KiB: ring, 16KiB: recursive-doubling,
                    256KiB: ring}
        use: rabenseifner
      - {ranks_below: 8, use_below: {16: ring, 8KiB: recursive-doubling}, use: rabenseifner}
      - {ranks_below: 16, use_below: {8KiB: recursive-doubling}, use: rabenseifner}
      - {ranks_below: 32, use_below: {64: ring, 4KiB: recursive-doubling}, use: rabenseifner}
      - {ranks_below: 64, use_below: {128: ring}, use: rabenseifner}
      - {ranks_below: 128, use_below: {256KiB: recursive-doubling}, use: rabenseifner}
      - ranks_below: 256
        use_below: {128KiB: reduce-then-bcast, 256KiB: recursive-doubling}
        use: rabenseifner
      - {ranks_below: 512, use_below: {4KiB: reduce-then-bcast}, use: rabenseifner}
      - ranks_below: 2048
        use_below: {2KiB: reduce-then-bcast, 16KiB: recursive-doubling}
        use: rabenseifner
      - ranks_below: 4096
        use_below: {2KiB: reduce-then-bcast, 4KiB: ring, 16KiB: recursive-doubling}
        use: rabenseifner
      - use_below: {2KiB: reduce-then-bcast, 16KiB: ring, 32KiB: recursive-doubling}
        use: rabenseifner
    mpi.collectives.allgather:
      - {ranks_below: 3, use: two-process}
      - {ranks_below: 32, use: recursive-doubling}
      - ranks_below: 64
        use_below: {1KiB: recursive-doubling, 64KiB: neighbour-exchange}
        use: ring
      - ranks_below: 128
        use_below: {512: recursive-doubling, 64KiB: neighbour-exchange}
        use: ring
      - ranks_below: 256
        use_below: {512: recursive-doubling, 128KiB: neighbour-exchange, 512KiB: ring,
                    1MiB: neighbour-exchange}
        use: ring
      - ranks_below: 512
        use_below: {32: recursive-doubling, 128: bruck, 1KiB: recursive-doubling,
                    128KiB: neighbour-exchange, 512KiB: ring, 1MiB: neighbour-exchange}
        use: ring
      - ranks_below: 1024
        use_below: {64: recursive-doubling, 256: bruck, 2KiB: recursive-doubling}
        use: neighbour-exchange
      - ranks_below: 2048
        use_below: {4: recursive-doubling, 8: bruck, 16: recursive-doubling, 32: bruck,
                    256: recursive-doubling, 512: bruck, 4KiB: recursive-doubling}
        use: neighbour-exchange
      - ranks_below: 4096
        use_below: {32: bruck, 128: recursive-doubling, 512: bruck, 4KiB: recursive-doubling}
        use: neighbour-exchange
      - use_below: {2: recursive-doubling, 8: bruck, 16: recursive-doubling, 512: bruck,
                    4KiB: recursive-doubling}
        use: neighbour-exchange
    mpi.collectives.allgatherv:
      - {ranks_below: 3, use_below: {2KiB: ring, 4KiB: two-process, 8KiB: ring}, use: two-process}
      - ranks_below: 8
        use_below: {256: gather-then-bcast, 4KiB: neighbour-exchange, 8KiB: ring,
                    16KiB: neighbour-exchange, 256KiB: bruck}
        use: neighbour-exchange
      - {ranks_below: 16, use_below: {1KiB: gather-then-bcast}, use: bruck}
      - {ranks_below: 32, use_below: {128: gather-then-bcast, 256KiB: bruck}, use: ring}
      - {ranks_below: 64, use_below: {256: gather-then-bcast, 8KiB: bruck}, use: ring}
      - {ranks_below: 128, use_below: {256: gather-then-bcast, 4KiB: bruck}, use: ring}
      - {ranks_below: 256, use_below: {1KiB: bruck, 64KiB: neighbour-exchange}, use: ring}
      - {ranks_below: 512, use_below: {1KiB: bruck}, use: ring}
      - ranks_below: 1024
        use_below: {512: bruck, 1KiB: gather-then-bcast, 4KiB: bruck, 1MiB: neighbour-exchange}
        use: ring
      - {use_below: {4KiB: bruck}, use: neighbour-exchange}
    mpi.collectives.alltoall:
      - ranks_below: 3
        use_below: {2: pairwise, 4: two-process, 16: pairwise, 64: two-process, 256: pairwise,
                    4KiB: two-process, 32KiB: pairwise, 256KiB: linear, 1MiB: two-process}
        use: pairwise
      - {ranks_below: 8, use_below: {512KiB: linear, 1MiB: pairwise}, use: linear}
      - {ranks_below: 16, use: linear}
      - {ranks_below: 32, use_below: {4: linear, 512: bruck}, use: linear}
      - {ranks_below: 64, use_below: {512: bruck}, use: linear}
      - {ranks_below: 256, use_below: {1KiB: bruck, 256KiB: linear}, use: pairwise}
      - {ranks_below: 512, use_below: {1KiB: bruck, 32KiB: linear}, use: pairwise}
      - {ranks_below: 1024, use_below: {512: bruck, 256KiB: linear}, use: pairwise}
      - {ranks_below: 2048, use_below: {512: bruck}, use: linear}
      - {ranks_below: 4096, use_below: {1KiB: bruck}, use: linear}
      - {use_below: {2KiB: bruck}, use: linear}
    mpi.collectives.alltoallv:   # linear leaves out empty blocks as 4.1.6 does; 4.1.4 sends them
      - {ranks_below: 4, use: pairwise}
      - {ranks_below: 64, use: linear}
      - {ranks_below: 128, use: pairwise}
      - {ranks_below: 256, use: linear}
      - {ranks_below: 1024, use: pairwise}
      - {use: linear}
    mpi.collectives.reduce_scatter:
      - {ranks_below: 4, use_below: {64KiB: ring, 128KiB: butterfly}, use: ring}
      - {ranks_below: 8, use_below: {8: reduce-then-scatter, 256KiB: recursive-halving}, use: ring}
      - {ranks_below: 32, use_below: {256KiB: recursive-halving}, use: ring}
      - ranks_below: 64
        use_below: {64: reduce-then-scatter, 2KiB: recursive-halving, 512KiB: butterfly}
        use: ring
      - ranks_below: 128
        use_below: {256: reduce-then-scatter, 512: recursive-halving, 2KiB: butterfly,
                    4KiB: recursive-halving}
        use: butterfly
      - ranks_below: 256
        use_below: {256: reduce-then-scatter, 512: recursive-halving}
        use: butterfly
      - ranks_below: 512
        use_below: {256: reduce-then-scatter, 1KiB: recursive-halving}
        use: butterfly
      - ranks_below: 1024
        use_below: {512: reduce-then-scatter, 2KiB: recursive-halving, 8KiB: butterfly,
                    16KiB: recursive-halving}
        use: butterfly
      - ranks_below: 2048
        use_below: {512: reduce-then-scatter, 4KiB: recursive-halving, 16KiB: butterfly,
                    32KiB: recursive-halving}
        use: butterfly
      - ranks_below: 4096
        use_below: {512: reduce-then-scatter, 4KiB: recursive-halving}
        use: butterfly
      - {use_below: {1KiB: reduce-then-scatter, 8KiB: recursive-halving}, use: butterfly}
    mpi.collectives.reduce_scatter_block:
      - ranks_below: 4
        use_below: {4: recursive-doubling, 8: butterfly, 16: recursive-halving, 128: butterfly,
                    256: recursive-halving, 4KiB: butterfly, 8KiB: recursive-halving,
                    128KiB: butterfly}
        use: reduce-then-scatter
      - ranks_below: 8
        use_below: {8: recursive-halving, 32: recursive-doubling, 256: butterfly,
                    8KiB: recursive-halving, 16KiB: butterfly, 1MiB: recursive-halving}
        use: reduce-then-scatter
      - ranks_below: 16
        use_below: {4: reduce-then-scatter, 32: recursive-halving, 128: butterfly,
                    512KiB: recursive-halving, 4MiB: reduce-then-scatter}
        use: butterfly
      - ranks_below: 32
        use_below: {32: reduce-then-scatter, 512KiB: recursive-halving, 2MiB: reduce-then-scatter,
                    4MiB: recursive-halving}
        use: butterfly
      - use_below: {4: recursive-halving, 16: reduce-then-scatter, 64KiB: butterfly,
                    256KiB: reduce-then-scatter}
        use: butterfly
    mpi.collectives.gather:
      - ranks_below: 4
        use_below: {2: linear-sync, 4: linear, 32KiB: binomial, 64KiB: linear, 128KiB: binomial}
        use: linear-sync
      - ranks_below: 8
        use_below: {1KiB: binomial, 8KiB: linear, 32KiB: binomial, 256KiB: linear}
        use: linear-sync
      - {ranks_below: 256, use: binomial}
      - {ranks_below: 512, use_below: {2KiB: binomial, 8KiB: linear}, use: binomial}
      - {use: binomial}
    mpi.collectives.scatter:
      - ranks_below: 4
        use_below: {2: linear-nonblocking, 128KiB: linear, 256KiB: linear-nonblocking}
        use: linear
      - ranks_below: 8
        use_below: {2KiB: binomial, 4KiB: linear, 8KiB: binomial, 32KiB: linear,
                    1MiB: linear-nonblocking}
        use: linear
      - {ranks_below: 16, use_below: {16KiB: binomial, 1MiB: linear-nonblocking}, use: linear}
      - {ranks_below: 32, use_below: {16KiB: binomial, 32KiB: linear}, use: linear-nonblocking}
      - ranks_below: 64
        use_below: {512: binomial, 8KiB: linear-nonblocking, 16KiB: binomial}
        use: linear-nonblocking
      - {use_below: {512: binomial}, use: linear-nonblocking}
  - source: Open MPI 4.1.4, ompi/mca/coll/base, which allocates in each call and leaves malloc as it is
    mpi.collectives.frees_temporaries: true
  - source: Open MPI 4.1.4, ompi/mca/coll/libnbc
    mpi.collectives.nonblocking:
      ireduce:
        - {ranks_from: 3, use: rabenseifner}
        - {size_below: 64KiB, use: binomial}
        - {use: pipeline, segment: 8KiB}
      iallreduce:
        - {ranks_below: 4, use: binomial-doubling}
        - {buffer: in-place, use: binomial-doubling}
        - {use_below: {64KiB: binomial-doubling}, use: rabenseifner}
  - calibration: allreduce on a node, with the AVX sums that 4.1 adds
    case: edr-orfeo-thin-2024
    mpi.collectives.reduce_speedup: 2
