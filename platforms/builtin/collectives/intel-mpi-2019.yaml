format: 1
description: Collective algorithms for Intel MPI 2019 and 2021, whose own tables are unpublished
extends: intel-mpi-2018
values:
  - calibration: allreduce on a full node, and its steps with the number of nodes
    case: efa-c5n-impi-2019
    mpi.collectives.allreduce:
      - {use_below: {8KiB: recursive-multiplying}, use: rabenseifner}
    mpi.collectives.levels:
      reduce: {within_node: [{use_below: {4KiB: shared-buffer}, use: shared-slices}]}
      allreduce: {within_node: [{use_below: {4KiB: shared-buffer}, use: shared-slices}]}
  - calibration: a forced scatter, which took as long as a tree at short sizes
    case: efa-c5n-impi-2019
    mpi.collectives.forced.bcast.rules.short.up_to: 12287
  - calibration: a short bcast, which reached 16 nodes in one step
    case: efa-c5n-impi-2019
    transports: [efa]
    mpi.collectives.levels.bcast.among_nodes:
      - {size_below: 8KiB, use: k-nomial, width: 16}
      - {size_below: 128KiB, use: k-nomial}
