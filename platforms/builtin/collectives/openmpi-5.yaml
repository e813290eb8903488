format: 1
description: The collective algorithms of Open MPI 5, with han above tuned
extends: openmpi-4.1
values:
  - source: Open MPI 5.0.7, ompi/mca/coll/han, whose trees among the nodes are libnbc's
    mpi.collectives.two_level: true
    mpi.collectives.forced: {flat_switch: coll_han_priority=0}
    mpi.collectives.levels:
      barrier: {needs: several-nodes, ends_with_barrier: true}
      bcast:
        needs: [several-nodes, equal-nodes]
        root_leads: true
        segment: 64KiB
        among_nodes: [{ranks_below: 5, use: linear}, {use: binomial-doubling}]
      reduce:
        needs: [several-nodes, equal-nodes]
        root_leads: true
        segment: 64KiB
        among_nodes:
          - {ranks_from: 1, bytes_per_rank: 4, use: binomial}   # fewer elements than nodes
          - {ranks_from: 3, use: rabenseifner}
          - {size_below: 64KiB, use: binomial}
          - {use: pipeline, segment: 8KiB}
      allreduce: {needs: several-nodes, segment: 64KiB, among_nodes: reduce-then-bcast}
      gather: {needs: several-nodes}
      scatter: {needs: several-nodes}
      allgather: {needs: several-nodes}
names:
  coll_han_priority: {key: mpi.collectives.two_level, true_from: 31}
  coll: {key: mpi.collectives.two_level, component: han}
  coll_han_bcast_segsize: {key: mpi.collectives.levels.bcast.segment, unit: B}
  coll_han_reduce_segsize: {key: mpi.collectives.levels.reduce.segment, unit: B}
  coll_han_allreduce_segsize: {key: mpi.collectives.levels.allreduce.segment, unit: B}
  coll_tuned_allgather_algorithm:
    key: mpi.collectives.forced.allgather.algorithm
    values: {0: auto, ignore: auto, 1: gather-then-bcast, linear: gather-then-bcast,
      2: bruck, bruck: bruck, 3: recursive-doubling, recursive_doubling: recursive-doubling,
      4: ring, ring: ring, 5: neighbour-exchange, neighbor: neighbour-exchange,
      6: two-process, two_proc: two-process, 7: sparbit, sparbit: sparbit}
  coll_tuned_allgatherv_algorithm:
    key: mpi.collectives.forced.allgatherv.algorithm
    values: {0: auto, ignore: auto, 1: gather-then-bcast, default: gather-then-bcast,
      2: bruck, bruck: bruck, 3: ring, ring: ring, 4: neighbour-exchange,
      neighbor: neighbour-exchange, 5: two-process, two_proc: two-process, 6: sparbit, sparbit: sparbit}
