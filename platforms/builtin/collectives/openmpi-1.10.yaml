format: 1
description: The tuned collective algorithms of Open MPI 1.10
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
    mpi.collectives.allgatherv:
      - {ranks_below: 3, use: two-process}
      - {total_below: 50000, use: bruck}
      - {use: neighbour-exchange}
    mpi.collectives.alltoallv: pairwise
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
  - source: Open MPI 1.10 and 4.0
    mpi.collectives.reduce_scatter_block: reduce-then-scatter
  - source: Open MPI 4.1.4, ompi/mca/coll/base and tuned; assumed to be as old
    mpi.collectives.scan: linear
    mpi.collectives.exscan: linear
    mpi.collectives.fallbacks:
      bcast: {scatter-doubling: linear, scatter-ring: linear, split-binary: pipeline}
      reduce: {rabenseifner: linear}
      allreduce: {rabenseifner: linear}
      iallreduce: {rabenseifner: ring, ring: ring}
    mpi.collectives.forced: {switch: coll_tuned_use_dynamic_rules}
  - source: >-
      Open MPI 4.0, ompi/mca/coll/libnbc, for iallreduce. The others are 4.1.4's, and assumed to be
      as old, but for the Rabenseifner form of its ireduce.
    mpi.collectives.nonblocking:
      ibarrier: dissemination
      ibcast:
        - {ranks_below: 5, use: linear}
        - {use: binomial-doubling}
      ireduce:
        - {ranks_from: 5, use: binomial}
        - {size_below: 64KiB, use: binomial}
        - {use: pipeline, segment: 8KiB}
      iallreduce:
        - {ranks_below: 4, use: binomial-doubling}
        - {buffer: in-place, use: binomial-doubling}
        - {use_below: {64KiB: binomial-doubling}, use: ring}
      iallgather: linear-nonblocking
      iallgatherv: linear-nonblocking
      ialltoall: linear
      ialltoallv: linear
      ireduce_scatter: binomial
      ireduce_scatter_block: binomial
      igather: linear-nonblocking
      iscatter: linear-nonblocking
      iscan: linear
      iexscan: linear
  - assumed: hcoll's default limit for SHARP, as recalled
    mpi.collectives.sharp_up_to: 256
# As Open MPI 4.1.4 numbers them, in coll_tuned_*_decision.c. Earlier releases lack the last few.
names:
  coll_tuned_use_dynamic_rules: mpi.collectives.forced.enabled
  coll_tuned_barrier_algorithm:
    key: mpi.collectives.forced.barrier.algorithm
    values: {0: auto, ignore: auto, 1: linear, linear: linear,
      2: double-ring, double_ring: double-ring,
      3: recursive-doubling, recursive_doubling: recursive-doubling, 4: bruck, bruck: bruck,
      5: two-process, two_proc: two-process, 6: binomial, tree: binomial}
  coll_tuned_bcast_algorithm:
    key: mpi.collectives.forced.bcast.algorithm
    values: {0: auto, ignore: auto, 1: linear, basic_linear: linear, 2: chain, chain: chain,
      3: pipeline, pipeline: pipeline, 4: split-binary, split_binary_tree: split-binary,
      5: binary, binary_tree: binary, 6: binomial-doubling, binomial: binomial-doubling,
      7: k-nomial, knomial: k-nomial, 8: scatter-doubling, scatter_allgather: scatter-doubling,
      9: scatter-ring, scatter_allgather_ring: scatter-ring}
  coll_tuned_bcast_algorithm_segmentsize: {key: mpi.collectives.forced.bcast.segment, unit: B}
  coll_tuned_bcast_algorithm_chain_fanout: {key: mpi.collectives.forced.bcast.chains, words: {0: 1}}
  coll_tuned_bcast_algorithm_knomial_radix: mpi.collectives.forced.bcast.radix
  coll_tuned_reduce_algorithm:
    key: mpi.collectives.forced.reduce.algorithm
    values: {0: auto, ignore: auto, 1: linear, linear: linear, 2: chain, chain: chain,
      3: pipeline, pipeline: pipeline, 4: binary, binary: binary, 5: binomial, binomial: binomial,
      6: in-order-binary, in-order_binary: in-order-binary,
      7: rabenseifner, rabenseifner: rabenseifner}
  coll_tuned_reduce_algorithm_segmentsize: {key: mpi.collectives.forced.reduce.segment, unit: B}
  coll_tuned_reduce_algorithm_chain_fanout: {key: mpi.collectives.forced.reduce.chains, words: {0: 1}}
  coll_tuned_allreduce_algorithm:
    key: mpi.collectives.forced.allreduce.algorithm
    values: {0: auto, ignore: auto, 1: linear, basic_linear: linear,
      2: reduce-then-bcast, nonoverlapping: reduce-then-bcast,
      3: recursive-doubling, recursive_doubling: recursive-doubling, 4: ring, ring: ring,
      5: segmented-ring, segmented_ring: segmented-ring,
      6: rabenseifner, rabenseifner: rabenseifner}
  coll_tuned_allreduce_algorithm_segmentsize: {key: mpi.collectives.forced.allreduce.segment, unit: B}
  coll_tuned_allgather_algorithm:
    key: mpi.collectives.forced.allgather.algorithm
    values: {0: auto, ignore: auto, 1: gather-then-bcast, linear: gather-then-bcast,
      2: bruck, bruck: bruck, 3: recursive-doubling, recursive_doubling: recursive-doubling,
      4: ring, ring: ring, 5: neighbour-exchange, neighbor: neighbour-exchange,
      6: two-process, two_proc: two-process}
  coll_tuned_allgatherv_algorithm:
    key: mpi.collectives.forced.allgatherv.algorithm
    values: {0: auto, ignore: auto, 1: gather-then-bcast, default: gather-then-bcast,
      2: bruck, bruck: bruck, 3: ring, ring: ring,
      4: neighbour-exchange, neighbor: neighbour-exchange, 5: two-process, two_proc: two-process}
  coll_tuned_alltoall_algorithm:
    key: mpi.collectives.forced.alltoall.algorithm
    values: {0: auto, ignore: auto, 1: linear, linear: linear, 2: pairwise, pairwise: pairwise,
      3: bruck, modified_bruck: bruck, 4: &uncapped [{use: linear-sync, width: 1048576}], linear_sync: *uncapped,
      5: two-process, two_proc: two-process}
  coll_tuned_alltoall_algorithm_max_requests:
    {key: mpi.collectives.forced.alltoall.rules.linear-sync.width, words: {0: unset}}
  coll_tuned_alltoallv_algorithm:
    key: mpi.collectives.forced.alltoallv.algorithm
    values: {0: auto, ignore: auto, 1: linear, basic_linear: linear,
      2: pairwise, pairwise: pairwise}
  coll_tuned_reduce_scatter_algorithm:
    key: mpi.collectives.forced.reduce_scatter.algorithm
    values: {0: auto, ignore: auto, 1: reduce-then-scatter, non-overlapping: reduce-then-scatter,
      2: recursive-halving, recursive_halving: recursive-halving, 3: ring, ring: ring,
      4: butterfly, butterfly: butterfly}
  coll_tuned_reduce_scatter_block_algorithm:
    key: mpi.collectives.forced.reduce_scatter_block.algorithm
    values: {0: auto, ignore: auto, 1: reduce-then-scatter, basic_linear: reduce-then-scatter,
      2: recursive-doubling, recursive_doubling: recursive-doubling,
      3: recursive-halving, recursive_halving: recursive-halving,
      4: butterfly, butterfly: butterfly}
  coll_tuned_gather_algorithm:
    key: mpi.collectives.forced.gather.algorithm
    values: {0: auto, ignore: auto, 1: linear, basic_linear: linear,
      2: binomial, binomial: binomial, 3: linear-sync, linear_sync: linear-sync}
  coll_tuned_gather_algorithm_segmentsize: {key: mpi.collectives.forced.gather.segment, unit: B}
  coll_tuned_scatter_algorithm:
    key: mpi.collectives.forced.scatter.algorithm
    values: {0: auto, ignore: auto, 1: linear, basic_linear: linear,
      2: binomial, binomial: binomial, 3: linear-nonblocking, linear_nb: linear-nonblocking}
  coll_tuned_scatter_algorithm_max_requests:
    {key: mpi.collectives.forced.scatter.rules.linear-nonblocking.width, words: {0: unset}}
  coll_tuned_scan_algorithm:
    key: mpi.collectives.forced.scan.algorithm
    values: {0: auto, ignore: auto, 1: linear, linear: linear,
      2: recursive-doubling, recursive_doubling: recursive-doubling}
  coll_tuned_exscan_algorithm:
    key: mpi.collectives.forced.exscan.algorithm
    values: {0: auto, ignore: auto, 1: linear, linear: linear,
      2: recursive-doubling, recursive_doubling: recursive-doubling}
  HCOLL_ENABLE_SHARP: {key: mpi.collectives.sharp, values: {0: false, 1: true, 2: true, 3: true, 4: true}}
  HCOLL_BCOL_P2P_ALLREDUCE_SHARP_MAX: {key: mpi.collectives.sharp_up_to, unit: B}
  coll_hcoll_enable: {idle: "Weft leaves hcoll out, but for HCOLL_ENABLE_SHARP"}
  coll_tuned_reduce_algorithm_max_requests: {idle: Weft sends one segment at a time}
  coll_tuned_bcast_algorithm_tree_fanout: &unread {idle: none of these algorithms reads it}
  coll_tuned_barrier_algorithm_segmentsize: *unread
  coll_tuned_barrier_algorithm_tree_fanout: *unread
  coll_tuned_barrier_algorithm_chain_fanout: *unread
  coll_tuned_reduce_algorithm_tree_fanout: *unread
  coll_tuned_allreduce_algorithm_tree_fanout: *unread
  coll_tuned_allreduce_algorithm_chain_fanout: *unread
  coll_tuned_allgather_algorithm_tree_fanout: *unread
  coll_tuned_allgather_algorithm_chain_fanout: *unread
  coll_tuned_allgather_algorithm_segmentsize: *unread
  coll_tuned_alltoall_algorithm_tree_fanout: *unread
  coll_tuned_alltoall_algorithm_chain_fanout: *unread
  coll_tuned_alltoall_algorithm_segmentsize: *unread
  coll_tuned_reduce_scatter_algorithm_tree_fanout: *unread
  coll_tuned_reduce_scatter_algorithm_chain_fanout: *unread
  coll_tuned_reduce_scatter_algorithm_segmentsize: *unread
  coll_tuned_gather_algorithm_tree_fanout: *unread
  coll_tuned_gather_algorithm_chain_fanout: *unread
  coll_tuned_scatter_algorithm_tree_fanout: *unread
  coll_tuned_scatter_algorithm_chain_fanout: *unread
  coll_tuned_scatter_algorithm_segmentsize: *unread
