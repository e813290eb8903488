format: 1
description: The collective algorithms of MPICH 4, with the ch4 device
extends: mpich-3
values:
  - source: MPICH 4.2.1, maint/tuning/coll and src/mpid/ch4/shm/posix/release_gather
    mpi.collectives.frees_temporaries: true
    mpi.collectives.forced: {flat_switch: MPIR_CVAR_DEVICE_COLLECTIVES=none}
    mpi.collectives.bcast:
      - {size_below: 12288, use: binomial}
      - {ranks_below: 8, use: binomial}
      - {size_below: 512KiB, ranks: power-of-two, use: scatter-doubling}
      - {use: scatter-ring, flat: true}
    mpi.collectives.allreduce:
      - {size_below: 9, use: recursive-doubling}
      - {use: rabenseifner}
    mpi.collectives.levels:
      barrier: {within_node: [{use: shared-buffer, width: 64}], ends_with_barrier: true}
      bcast: {within_node: shared-buffer}
      reduce: {within_node: shared-buffer}
      allreduce: {within_node: shared-buffer}
names:
  MPIR_CVAR_DEVICE_COLLECTIVES:
    {key: mpi.collectives.two_level, values: {none: false, all: true, percoll: true}}
  MPIR_CVAR_BARRIER_COMPOSITION:
    {key: mpi.collectives.forced.barrier.two_level, values: {0: auto, 1: true, 2: false}}
  MPIR_CVAR_BCAST_COMPOSITION:
    {key: mpi.collectives.forced.bcast.two_level, values: {0: auto, 1: true, 2: true, 3: false}}
  MPIR_CVAR_REDUCE_COMPOSITION:
    {key: mpi.collectives.forced.reduce.two_level, values: {0: auto, 1: true, 2: true, 3: false}}
  MPIR_CVAR_ALLREDUCE_COMPOSITION:
    {key: mpi.collectives.forced.allreduce.two_level, values: {0: auto, 1: true, 2: false}}
  MPIR_CVAR_BARRIER_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.barrier.two_level, values: &device {0: false, false: false, 1: auto, true: auto}}
  MPIR_CVAR_BCAST_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.bcast.two_level, values: *device}
  MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.reduce.two_level, values: *device}
  MPIR_CVAR_ALLREDUCE_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.allreduce.two_level, values: *device}
  MPIR_CVAR_ALLGATHER_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.allgather.two_level, values: *device}
  MPIR_CVAR_ALLTOALL_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.alltoall.two_level, values: *device}
  MPIR_CVAR_REDUCE_SCATTER_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.reduce_scatter.two_level, values: *device}
  MPIR_CVAR_GATHER_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.gather.two_level, values: *device}
  MPIR_CVAR_SCATTER_DEVICE_COLLECTIVE:
    {key: mpi.collectives.forced.scatter.two_level, values: *device}
  MPIR_CVAR_BCAST_INTRANODE_TREE_KVAL: mpi.collectives.forced.bcast.rules.shared-buffer.width
  MPIR_CVAR_REDUCE_INTRANODE_TREE_KVAL: mpi.collectives.forced.reduce.rules.shared-buffer.width
