format: 1
description: DDR InfiniBand with MVAPICH 0.9.7, on the cluster that ddr-8x8 describes
about: >-
  One 24-port switch joins eight nodes of two quad-core processors, each with a Voltaire DDR card.
  The post names neither the card's chip nor its slot, so both are assumptions.
source: >-
  Bilkent University, on the Beowulf mailing list, in the thread "Two problems related to slowness
  and TASK_UNINTERRUPTABLE process"
tolerance: {fit: 4%}
platform:
  nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8}
  network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
  mpi: {library: mvapich-0.9.7}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {256: 4.79, 512: 5.48, 1KiB: 6.6, 2KiB: 8.3, 4KiB: 11.02}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {256: 417.53, 512: 592.34, 1KiB: 691.02, 2KiB: 857.35, 4KiB: 906.04, 8KiB: 1022.52}
