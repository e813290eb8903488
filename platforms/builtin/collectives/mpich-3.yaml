format: 1
description: The collective algorithms of MPICH 3
values:
  - source: MPICH 3.2, src/mpi/coll
    mpi.collectives.two_level: true
    mpi.collectives.barrier:
      - {use: dissemination}
    mpi.collectives.bcast:
      - {size_below: 12288, use: binomial, within_node: binomial}
      - {ranks_below: 8, use: binomial, within_node: binomial}
      - {size_below: 512KiB, ranks: power-of-two, use: scatter-doubling, within_node: binomial}
      - {use: scatter-ring, flat: true}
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
    mpi.collectives.alltoallv: scattered
    mpi.collectives.scan: recursive-doubling
    mpi.collectives.exscan: recursive-doubling
  - source: MPICH 4.0.2, src/mpi/coll/coll_algorithms.txt
    mpi.collectives.fallbacks:
      allgather: {recursive-doubling: auto}
      allgatherv: {recursive-doubling: auto}
# As MPICH 4.0.2 spells them, in src/mpi/coll/cvars.txt, with the algorithms that later releases add.
names:
  MPIR_CVAR_BARRIER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.barrier.algorithm
    values: {auto: auto, smp: two-level, dissemination: dissemination}
    lacks: [nb, k_dissemination, recexch]
  MPIR_CVAR_BCAST_INTRA_ALGORITHM:
    key: mpi.collectives.forced.bcast.algorithm
    values: {auto: auto, smp: two-level, binomial: binomial,
      scatter_recursive_doubling_allgather: scatter-doubling, scatter_ring_allgather: scatter-ring}
    lacks: [nb, tree, pipelined_tree]
  MPIR_CVAR_REDUCE_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce.algorithm
    values: {auto: auto, smp: two-level, binomial: binomial, reduce_scatter_gather: rabenseifner}
    lacks: [nb]
  MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allreduce.algorithm
    values: {auto: auto, smp: two-level, recursive_doubling: recursive-doubling,
      reduce_scatter_allgather: rabenseifner, ring: ring}
    lacks: [nb, tree, recexch, recursive_multiplying, k_reduce_scatter_allgather]
  MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allgather.algorithm
    values: {auto: auto, brucks: bruck, recursive_doubling: recursive-doubling, ring: ring}
    lacks: [nb, k_brucks, recexch_doubling, recexch_halving]
  MPIR_CVAR_ALLGATHERV_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allgatherv.algorithm
    values: {auto: auto, brucks: bruck, recursive_doubling: recursive-doubling, ring: ring}
    lacks: [nb]
  MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM:
    key: mpi.collectives.forced.alltoall.algorithm
    values: {auto: auto, brucks: bruck, pairwise: pairwise, scattered: scattered}
    lacks: [nb, k_brucks, pairwise_sendrecv_replace]
  MPIR_CVAR_ALLTOALLV_INTRA_ALGORITHM:
    key: mpi.collectives.forced.alltoallv.algorithm
    values: {auto: auto, scattered: scattered}
    lacks: [nb, pairwise_sendrecv_replace]
  MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce_scatter.algorithm
    values: {auto: auto, pairwise: pairwise, recursive_doubling: recursive-doubling,
      recursive_halving: recursive-halving}
    lacks: [nb, noncommutative]
  MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce_scatter_block.algorithm
    values: {auto: auto, pairwise: pairwise, recursive_doubling: recursive-doubling,
      recursive_halving: recursive-halving}
    lacks: [nb, noncommutative]
  MPIR_CVAR_GATHER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.gather.algorithm
    values: {auto: auto, binomial: binomial}
    lacks: [nb]
  MPIR_CVAR_SCATTER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.scatter.algorithm
    values: {auto: auto, binomial: binomial}
    lacks: [nb]
  MPIR_CVAR_SCAN_INTRA_ALGORITHM:
    key: mpi.collectives.forced.scan.algorithm
    values: {auto: auto, recursive_doubling: recursive-doubling}
    lacks: [nb, smp]
  MPIR_CVAR_EXSCAN_INTRA_ALGORITHM:
    key: mpi.collectives.forced.exscan.algorithm
    values: {auto: auto, recursive_doubling: recursive-doubling}
    lacks: [nb]
