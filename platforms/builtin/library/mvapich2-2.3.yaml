format: 1
description: MVAPICH2 2.3 (2018)
extends: mvapich2-1.8
transports: [infiniband, roce, omni-path]
values:
  - source: MVAPICH2 2.3, src/mpid/ch3/channels/mrail, for EDR on Xeon
    mpi: {coalesce_from: 0, ring: {slot: 5KiB, after: 256}, shm.eager_limit: 8KiB}
  - assumed: a kernel copy on the node, and costs on a processor of its day
    mpi:
      mtu: 4096
      call_overhead: 30ns
      send_overhead: 90ns
      receive_overhead: 70ns
      channel_overhead: 50ns
      rendezvous_overhead: 150ns
      shm: {rendezvous: get, send_overhead: 40ns, receive_overhead: 50ns}
  - assumed: its default limit for SHARP, as recalled
    mpi.collectives.sharp_up_to: 2KiB
names:
  MV2_ENABLE_SHARP: mpi.collectives.sharp
  MV2_SHARP_MAX_MSG_SIZE: {key: mpi.collectives.sharp_up_to, unit: B}
  # The numbers are its user guide's, as recalled.
  MV2_INTER_BCAST_TUNING:
    key: mpi.collectives.forced.bcast.algorithm
    values: {1: binomial, 2: scatter-doubling, 3: scatter-ring}
    lacks: [4, 5, 6, 7, 8, 9]
  MV2_INTER_REDUCE_TUNING:
    key: mpi.collectives.forced.reduce.algorithm
    values: {1: binomial, 5: rabenseifner}
    lacks: [2, 3, 4]
  MV2_INTER_ALLREDUCE_TUNING:
    key: mpi.collectives.forced.allreduce.algorithm
    values: {1: recursive-doubling, 2: rabenseifner}
  MV2_INTER_ALLGATHER_TUNING:
    key: mpi.collectives.forced.allgather.algorithm
    values: {2: recursive-doubling, 3: bruck, 4: ring}
    lacks: [1]
  MV2_ALLTOALL_TUNING:
    key: mpi.collectives.forced.alltoall.algorithm
    values: {0: bruck, 2: scattered, 3: pairwise}
    lacks: [1, 4]
  MV2_INTER_GATHER_TUNING:
    key: mpi.collectives.forced.gather.algorithm
    values: {1: binomial, 2: linear}
    lacks: [3]
  MV2_INTER_SCATTER_TUNING:
    key: mpi.collectives.forced.scatter.algorithm
    values: {1: binomial, 2: linear}
    lacks: [3, 4]
