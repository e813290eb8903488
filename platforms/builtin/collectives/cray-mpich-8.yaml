format: 1
description: The collective algorithms of Cray MPICH 8, as far as its settings tell them
extends: mpich-4
values:
  - assumed: >-
      the sizes and radices that Cray MPICH 8.1.17 prints, with their meanings as recalled, and MPICH's
      rules for the rest
    mpi.collectives_assumed: true
    mpi.collectives.bcast:
      - {vendor: true, use: k-nomial}
      - {size_below: 12288, use: binomial}
      - {ranks_below: 8, use: binomial}
      - {size_below: 512KiB, ranks: power-of-two, use: scatter-doubling}
      - {use: scatter-ring, flat: true}
    mpi.collectives.allreduce:
      - {size_below: 2049, use: recursive-doubling}
      - {vendor: true, use: segmented-rabenseifner}
      - {use: rabenseifner}
    mpi.collectives.allgather:   # MPICH's, which by themselves have one level
      - {vendor: true, total_below: 512KiB, ranks: power-of-two, use: recursive-doubling}
      - {vendor: true, total_below: 80KiB, use: bruck}
      - {vendor: true, use: ring}
      - {total_below: 512KiB, ranks: power-of-two, use: recursive-doubling, flat: true}
      - {total_below: 80KiB, use: bruck, flat: true}
      - {use: ring, flat: true}
    mpi.collectives.alltoall:
      - {vendor: true, name: short, size_below: 513, ranks_from: 8, ranks_below: 1024, use: bruck}
      - {vendor: true, name: short, size_below: 257, ranks_from: 1024, ranks_below: 65537, use: bruck}
      - {vendor: true, name: short, size_below: 129, ranks_from: 65537, ranks_below: 131073, use: bruck}
      - {vendor: true, name: short, size_below: 65, ranks_from: 131073, use: bruck}
      - {vendor: true, use: scattered, width: 24}
      - {size_below: 257, ranks_from: 8, use: bruck}
      - {size_below: 32769, use: scattered}
      - {use: pairwise}
    mpi.collectives.levels:
      barrier: {within_node: [{use: shared-buffer, width: 4}], ends_with_barrier: false}
      bcast:
        within_node:
          - {size_below: 32KiB, use: shared-buffer, width: 4}
          - {vendor: true, name: node, use: k-nomial}
      reduce:
        root_leads: true
        within_node: [{size_below: 32KiB, use: shared-buffer}]
      allreduce:
        up_to: 256KiB
        within_node: [{size_below: 32KiB, use: shared-buffer}]
      allgather: {up_to: 8KiB}
  - calibration: allreduce on full nodes, which grows as trees of messages and whole exchanges do
    case: slingshot-archer2-2020
    mpi.collectives.levels:
      bcast:
        within_node:
          - {size_below: 128, use: shared-buffer, width: 4}
          - {vendor: true, name: node, use: k-nomial}
      reduce: {within_node: [&tree {vendor: true, use_below: {128: shared-buffer}, use: k-nomial}]}
      allreduce: {within_node: [*tree]}
    mpi.collectives.allreduce:
      - {vendor: true, use_below: {262145: recursive-doubling}, use: segmented-rabenseifner}
      - {use_below: {2049: recursive-doubling}, use: rabenseifner}
names:
  MPICH_COLL_OPT_OFF:
    key: mpi.collectives.forced.vendor_rules
    words: {0: true, false: true, no: true, off: true, 1: false, true: false, yes: false, on: false}
  MPICH_SHARED_MEM_COLL_OPT: mpi.collectives.shared_buffers
  MPICH_ALLREDUCE_MAX_SMP_SIZE: {key: mpi.collectives.levels.allreduce.up_to, unit: B}
  MPICH_ALLREDUCE_NO_SMP: {key: mpi.collectives.forced.allreduce.two_level, values: {0: auto, 1: false}}
  MPICH_REDUCE_NO_SMP: {key: mpi.collectives.forced.reduce.two_level, values: {0: auto, 1: false}}
  MPICH_ALLREDUCE_BLK_SIZE:
    {key: mpi.collectives.forced.allreduce.rules.segmented-rabenseifner.segment, unit: B}
  MPICH_BCAST_ONLY_TREE:
    {key: mpi.collectives.forced.bcast.rules.k-nomial.up_to, values: {0: 12287, 1: 1TiB}}
  MPICH_BCAST_INTERNODE_RADIX: mpi.collectives.forced.bcast.radix
  MPICH_BCAST_INTRANODE_RADIX:
    [mpi.collectives.forced.bcast.rules.node.width, mpi.collectives.forced.bcast.rules.shared-buffer.width]
  MPICH_ALLTOALL_SHORT_MSG: {key: mpi.collectives.forced.alltoall.rules.short.up_to, unit: B}
  MPICH_ALLGATHER_VSHORT_MSG: {key: mpi.collectives.levels.allgather.up_to, unit: B}
