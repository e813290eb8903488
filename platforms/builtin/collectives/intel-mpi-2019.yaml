format: 1
description: Collective algorithms for Intel MPI 2019 and 2021, whose own tables are unpublished
extends: intel-mpi-2018
values:
  - calibration: allreduce on a full node, and its steps with the number of nodes
    case: efa-c5n-impi-2019
    mpi.collectives.allreduce:
      - {use_below: {8KiB: recursive-multiplying}, size_below: 128KiB, use: rabenseifner}
      - {use: rabenseifner, flat: true}
    mpi.collectives.levels:
      reduce:
        within_node: &sums
          # Every rank reads from every other, so nodes larger than the case's keep the rule of 2018.
          - {ranks_below: 37, use_below: {4KiB: shared-buffer}, use: shared-slices}
          - {use_below: {8KiB: shared-buffer}, use: rabenseifner}
      allreduce: {within_node: *sums}
  - calibration: a forced scatter, which took as long as a tree at short sizes
    case: efa-c5n-impi-2019
    mpi.collectives.forced.bcast.rules.short.up_to: 12287
  - calibration: a short bcast, which reached 16 nodes in one step
    case: efa-c5n-impi-2019
    transports: [efa]
    mpi.collectives.levels.bcast.among_nodes:
      - {size_below: 8KiB, use: k-nomial, width: 16}
      - {size_below: 128KiB, use: k-nomial}
# These releases add numbers, which no manual explains. The bound of 30 is assumed.
names:
  I_MPI_ADJUST_BARRIER:
    more_values:
      10-30: &unknown
        - use: auto
          notice: >-
            Weft does not know which algorithm, if any, Intel gives so high an I_MPI_ADJUST number,
            so the default rules stand in for it
  I_MPI_ADJUST_BCAST: {more_values: {15-30: *unknown}}
  I_MPI_ADJUST_REDUCE: {more_values: {12-30: *unknown}}
  I_MPI_ADJUST_ALLREDUCE: {more_values: {13-30: *unknown}}
  I_MPI_ADJUST_GATHER: {more_values: {4-30: *unknown}}
  I_MPI_ADJUST_SCATTER: {more_values: {4-30: *unknown}}
  I_MPI_ADJUST_ALLGATHER: {more_values: {5-30: *unknown}}
  I_MPI_ADJUST_ALLGATHERV: {more_values: {5-30: *unknown}}
  I_MPI_ADJUST_ALLTOALL: {more_values: {5-30: *unknown}}
  I_MPI_ADJUST_ALLTOALLV: {more_values: {3-30: *unknown}}
  I_MPI_ADJUST_REDUCE_SCATTER: {more_values: {6-30: *unknown}}
