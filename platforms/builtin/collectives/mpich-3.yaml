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
# As MPICH 4.3 spells them, in src/mpi/coll/cvars.txt; earlier releases lack some. Those with a radix
# have 2 unless it is set, and then send the messages of the algorithm that they are listed as.
names:
  MPIR_CVAR_BARRIER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.barrier.algorithm
    values: {auto: auto, nb: nonblocking, smp: two-level, dissemination: dissemination,
      k_dissemination: dissemination, recexch: recursive-doubling}
  MPIR_CVAR_BCAST_INTRA_ALGORITHM:
    key: mpi.collectives.forced.bcast.algorithm
    values: {auto: auto, nb: nonblocking, smp: two-level, binomial: binomial,
      scatter_recursive_doubling_allgather: scatter-doubling, scatter_ring_allgather: scatter-ring,
      tree: k-ary, pipelined_tree: [{use: k-ary, segment: 8KiB, name: pipelined}]}
  MPIR_CVAR_BCAST_TREE_KVAL:
    [mpi.collectives.forced.bcast.rules.k-ary.width, mpi.collectives.forced.bcast.rules.pipelined.width]
  MPIR_CVAR_BCAST_TREE_PIPELINE_CHUNK_SIZE: {key: mpi.collectives.forced.bcast.rules.pipelined.segment, unit: B}
  MPIR_CVAR_REDUCE_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce.algorithm
    values: {auto: auto, nb: nonblocking, smp: two-level, binomial: binomial,
      reduce_scatter_gather: rabenseifner}
  MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allreduce.algorithm
    values: {auto: auto, nb: nonblocking, smp: two-level, recursive_doubling: recursive-doubling,
      recursive_multiplying: recursive-doubling, recexch: recursive-doubling,
      reduce_scatter_allgather: rabenseifner, k_reduce_scatter_allgather: rabenseifner, ring: ring,
      tree: [{use: k-nomial, width: 2}]}
  MPIR_CVAR_ALLREDUCE_TREE_KVAL: mpi.collectives.forced.allreduce.radix
  MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allgather.algorithm
    values: {auto: auto, nb: nonblocking, brucks: bruck, k_brucks: bruck,
      recursive_doubling: recursive-doubling, recexch_doubling: recursive-doubling,
      recexch_halving: distance-halving, ring: ring}
  MPIR_CVAR_ALLGATHERV_INTRA_ALGORITHM:
    key: mpi.collectives.forced.allgatherv.algorithm
    values: {auto: auto, nb: nonblocking, brucks: bruck, recursive_doubling: recursive-doubling,
      ring: ring}
  MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM:
    key: mpi.collectives.forced.alltoall.algorithm
    values: {auto: auto, nb: nonblocking, brucks: bruck, k_brucks: bruck, pairwise: pairwise,
      scattered: scattered, pairwise_sendrecv_replace: &in_place [{buffer: in-place, use: pairwise,
        notice: "MPICH runs pairwise_sendrecv_replace only with MPI_IN_PLACE, and else keeps to its rules"}]}
  MPIR_CVAR_ALLTOALL_THROTTLE: mpi.collectives.forced.alltoall.rules.scattered.width
  MPIR_CVAR_ALLTOALLV_INTRA_ALGORITHM:
    key: mpi.collectives.forced.alltoallv.algorithm
    values: {auto: auto, nb: nonblocking, scattered: scattered, pairwise_sendrecv_replace: *in_place}
  MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce_scatter.algorithm
    values: {auto: auto, nb: nonblocking, pairwise: pairwise, noncommutative: butterfly,
      recursive_doubling: recursive-doubling, recursive_halving: recursive-halving}
  MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM:
    key: mpi.collectives.forced.reduce_scatter_block.algorithm
    values: {auto: auto, nb: nonblocking, pairwise: pairwise, noncommutative: butterfly,
      recursive_doubling: recursive-doubling, recursive_halving: recursive-halving}
  MPIR_CVAR_GATHER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.gather.algorithm
    values: {auto: auto, nb: nonblocking, binomial: binomial}
  MPIR_CVAR_SCATTER_INTRA_ALGORITHM:
    key: mpi.collectives.forced.scatter.algorithm
    values: {auto: auto, nb: nonblocking, binomial: binomial}
  MPIR_CVAR_SCAN_INTRA_ALGORITHM:
    key: mpi.collectives.forced.scan.algorithm
    values: {auto: auto, nb: nonblocking, recursive_doubling: recursive-doubling}
    lacks: [smp]
  MPIR_CVAR_EXSCAN_INTRA_ALGORITHM:
    key: mpi.collectives.forced.exscan.algorithm
    values: {auto: auto, nb: nonblocking, recursive_doubling: recursive-doubling}
