format: 1
description: Collective algorithms for Intel MPI 2018, whose own tables are unpublished
values:
  - assumed: what a tuned library would run, among the algorithms that its manual lists
    mpi.collectives_assumed: true
    mpi.collectives.two_level: true
    mpi.collectives.frees_temporaries: true
    mpi.collectives.barrier:
      - {use: recursive-doubling}
    mpi.collectives.bcast:
      - {size_below: 32KiB, use: k-nomial}
      - {ranks_below: 4, use: binomial}
      - {size_below: 512KiB, use: scatter-doubling}
      - {ranks_below: 64, use: scatter-ring}
      - {use: scatter-doubling}
    mpi.collectives.reduce:
      - {use_below: {2KiB: k-nomial, 32KiB: binomial}, use: rabenseifner}
    mpi.collectives.allreduce:
      - {use_below: {8KiB: recursive-doubling}, size_below: 128KiB, use: rabenseifner}
      - {use: rabenseifner, flat: true}
    mpi.collectives.allgather:
      - {total_below: 512KiB, ranks: power-of-two, use: recursive-doubling}
      - {total_below: 80KiB, use: bruck}
      - {size_below: 1KiB, use: bruck}
      - {use: ring}
    mpi.collectives.alltoall:
      - {size_below: 257, ranks_from: 8, use: bruck}
      - {use_below: {32769: scattered}, use: pairwise}
    mpi.collectives.alltoallv: scattered
    mpi.collectives.reduce_scatter:
      - {use_below: {512KiB: recursive-halving}, use: pairwise}
    mpi.collectives.gather:
      - {use_below: {8KiB: binomial}, use: linear-nonblocking}
    mpi.collectives.scatter:
      - {use_below: {8KiB: binomial}, use: linear-nonblocking}
    mpi.collectives.scan: recursive-doubling
    mpi.collectives.exscan: recursive-doubling
    mpi.collectives.levels:
      barrier: {within_node: shared-buffer}
      bcast: {root_leads: true, within_node: [{use: shared-buffer, segment: 16KiB, cells: 8}]}
      reduce: {root_leads: true, within_node: [{use_below: {8KiB: shared-buffer}, use: rabenseifner}]}
      allreduce: {within_node: [{use_below: {8KiB: shared-buffer}, use: rabenseifner}]}
    mpi.collectives.forced.bcast.rules.short.up_to: 0
  - calibration: Open MPI's AVX sums, which Intel's are taken to match
    case: edr-orfeo-thin-2024
    mpi.collectives.reduce_speedup: 2
# As Intel's manuals number them. The k-nomial and shared-memory forms of barrier and reduce, the
# collectives with a v and the radices are as recalled.
names:
  I_MPI_ADJUST_BARRIER:
    key: mpi.collectives.forced.barrier.algorithm
    ranges: true
    values:
      0: auto
      1: dissemination
      2: recursive-doubling
      3: [{use: dissemination, two_level: true, within_node: binomial}]
      4: [{use: recursive-doubling, two_level: true, within_node: binomial}]
      5: binomial
      6: [{use: binomial, two_level: true, within_node: binomial}]
      7: &shared_barrier [{use: k-nomial, two_level: true, stands_for: Intel's shared-memory barrier}]
      8: *shared_barrier
      9: *shared_barrier
  I_MPI_ADJUST_BCAST:
    key: mpi.collectives.forced.bcast.algorithm
    ranges: true
    values:
      0: auto
      1: binomial
      2: [&short {name: short, size_below: 12KiB, use: binomial}, {use: scatter-doubling}]
      3: [*short, {use: scatter-ring}]
      4: [{use: binomial, two_level: true, within_node: binomial}]
      5:
        - &short_levels {name: short, size_below: 12KiB, use: binomial, two_level: true, within_node: binomial}
        - {use: scatter-doubling, two_level: true, within_node: scatter-doubling}
      6: [*short_levels, {use: scatter-ring, two_level: true, within_node: scatter-ring}]
      7: [{use: k-ary, segment: 64KiB, stands_for: Shumilin's algorithm}]
      8: k-nomial
      9: &shared_bcast [{use: k-nomial, two_level: true, stands_for: Intel's shared-memory bcast}]
      10: *shared_bcast
      11: *shared_bcast
      12: *shared_bcast
      13: *shared_bcast
      14: *shared_bcast
  I_MPI_ADJUST_REDUCE:
    key: mpi.collectives.forced.reduce.algorithm
    ranges: true
    values:
      0: auto
      1: [{use: binomial, segment: 64KiB, stands_for: Shumilin's algorithm}]
      2: binomial
      3: [{use: binomial, segment: 64KiB, two_level: true, within_node: binomial, stands_for: Shumilin's algorithm}]
      4: [{use: binomial, two_level: true, within_node: binomial}]
      5: rabenseifner
      6: [{use: rabenseifner, two_level: true}]
      7: k-nomial
      8: &shared_reduce
        [{use: k-nomial, two_level: true, within_node: shared-buffer, stands_for: Intel's shared-memory reduce}]
      9: *shared_reduce
      10: *shared_reduce
      11: *shared_reduce
  I_MPI_ADJUST_ALLREDUCE:
    key: mpi.collectives.forced.allreduce.algorithm
    ranges: true
    values:
      0: auto
      1: recursive-doubling
      2: rabenseifner
      3: &reduce_and_bcast [{use: reduce-then-bcast, two_level: true}]   # its own two, which have two levels
      4: *reduce_and_bcast
      5: binomial
      6: [{use: binomial, two_level: true, within_node: binomial}]
      7: [{use: segmented-ring, stands_for: Shumilin's ring}]
      8: ring
      9: k-nomial
      10: &shared_allreduce
        [{use: k-nomial, two_level: true, within_node: shared-buffer, stands_for: Intel's shared-memory allreduce}]
      11: *shared_allreduce
      12: *shared_allreduce
  I_MPI_ADJUST_GATHER:
    key: mpi.collectives.forced.gather.algorithm
    ranges: true
    values: &gathers
      0: auto
      1: binomial
      2: [{use: binomial, two_level: true, within_node: binomial}]
      3: [{use: linear-nonblocking, stands_for: Shumilin's algorithm}]
  I_MPI_ADJUST_SCATTER: {key: mpi.collectives.forced.scatter.algorithm, ranges: true, values: *gathers}
  I_MPI_ADJUST_ALLGATHER:
    key: mpi.collectives.forced.allgather.algorithm
    ranges: true
    values: {0: auto, 1: recursive-doubling, 2: bruck, 3: ring, 4: [{use: gather-then-bcast, two_level: true}]}
  I_MPI_ADJUST_ALLGATHERV:
    key: mpi.collectives.forced.allgatherv.algorithm
    ranges: true
    values: {0: auto, 1: recursive-doubling, 2: bruck, 3: ring, 4: gather-then-bcast}
  I_MPI_ADJUST_ALLTOALL:
    key: mpi.collectives.forced.alltoall.algorithm
    ranges: true
    values: {0: auto, 1: bruck, 2: linear, 3: pairwise, 4: &plum [{use: scattered, stands_for: Plum's algorithm}]}
  I_MPI_ADJUST_ALLTOALLV:
    {key: mpi.collectives.forced.alltoallv.algorithm, ranges: true, values: {0: auto, 1: linear, 2: *plum}}
  I_MPI_ADJUST_REDUCE_SCATTER:
    key: mpi.collectives.forced.reduce_scatter.algorithm
    ranges: true
    values: {0: auto, 1: recursive-halving, 2: pairwise, 3: recursive-doubling, 4: reduce-then-scatter,
      5: [{use: reduce-then-scatter, two_level: true}]}
  I_MPI_ADJUST_BCAST_KN_RADIX: mpi.collectives.forced.bcast.radix
  I_MPI_ADJUST_REDUCE_KN_RADIX: mpi.collectives.forced.reduce.radix
  I_MPI_ADJUST_ALLREDUCE_KN_RADIX: mpi.collectives.forced.allreduce.radix
