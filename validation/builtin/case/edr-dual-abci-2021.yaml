format: 1
description: Two EDR cards a node with UCX, on ABCI; predicts collectives on up to 32 nodes
about: >-
  Nodes have two Xeon Gold 6148 and run Open MPI 4.0.5 with UCX. Each socket held two consecutive
  ranks, to which `map_by` can only come close. Nothing but the one-node collectives tells of shared
  memory. The slots, the model of card and a fabric with no blocking are assumptions.
source: >-
  AIST, in github.com/aistabci/abci2.0benchmark (commit f0aa27f2), MIT licence
tolerance: {fit: 13%, load: 7%, collective: 33%}
platform:
  nodes: {count: 32, sockets: 2, cores_per_socket: 20, bus: pcie3-x16}
  network: {transport: infiniband, link: edr-4x, adapter: connectx5, adapters: 2, topology: {kind: switch}}
  mpi: {library: openmpi-4.0-ucx}
measurements:
  - benchmark: osu_multi_lat
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 0.86, 2: 0.87, 4: 0.87, 8: 0.87, 16: 0.87, 32: 0.91, 64: 1.04, 128: 1.06, 256: 1.56,
             512: 1.63, 1KiB: 1.84, 2KiB: 2.22, 4KiB: 3.0, 8KiB: 4.16, 16KiB: 5.67, 32KiB: 7.08,
             64KiB: 11.05, 128KiB: 17.61, 256KiB: 19.44, 512KiB: 32.03, 1MiB: 53.59, 2MiB: 97.8,
             4MiB: 183.64}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 5.62, 2: 11.21, 4: 22.0, 8: 44.46, 16: 80.75, 32: 175.24, 64: 331.28, 128: 638.68,
             256: 1105.62, 512: 1846.41, 1KiB: 3600.54, 2KiB: 6046.31, 4KiB: 8271.34,
             8KiB: 10059.99, 16KiB: 10773.61, 32KiB: 17168.08, 64KiB: 20703.12, 128KiB: 23279.04,
             256KiB: 23798.5, 512KiB: 24063.68, 1MiB: 24195.51, 2MiB: 24251.52, 4MiB: 24226.5}
  - benchmark: osu_bcast
    nodes: 1
    per_node: 4
    map_by: socket
    use: fit
    points: {1: 0.84, 2: 0.81, 4: 0.81, 8: 0.82, 16: 0.82, 32: 1.01, 64: 1.09, 128: 1.22, 256: 1.41,
             512: 1.53, 1KiB: 1.79, 2KiB: 2.6, 4KiB: 4.28, 8KiB: 7.15, 16KiB: 13.85, 32KiB: 26.1,
             64KiB: 50.21, 128KiB: 98.56, 256KiB: 194.07, 512KiB: 185.58, 1MiB: 369.88,
             2MiB: 862.32, 4MiB: 1745.65}
  - benchmark: osu_allreduce
    nodes: 1
    per_node: 4
    map_by: socket
    use: fit
    points: {4: 1.72, 8: 1.71, 16: 1.7, 32: 2.08, 64: 2.28, 128: 2.41, 256: 2.51, 512: 2.71,
             1KiB: 3.18, 2KiB: 4.54, 4KiB: 6.53, 8KiB: 10.28, 16KiB: 17.82, 32KiB: 32.1,
             64KiB: 52.08, 128KiB: 96.85, 256KiB: 184.67, 512KiB: 381.53, 1MiB: 799.03,
             2MiB: 1560.62, 4MiB: 3835.43}
  - benchmark: osu_multi_lat
    nodes: 2
    per_node: 4
    map_by: socket
    use: predict
    points: {1: 0.89, 2: 0.89, 4: 0.89, 8: 0.89, 16: 0.9, 32: 0.94, 64: 1.06, 128: 1.09, 256: 1.58,
             512: 1.66, 1KiB: 1.86, 2KiB: 2.24, 4KiB: 3.02, 8KiB: 4.33, 16KiB: 5.86, 32KiB: 7.48,
             64KiB: 11.41, 128KiB: 18.27, 256KiB: 32.61, 512KiB: 57.56, 1MiB: 111.1, 2MiB: 188.47,
             4MiB: 356.82}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 4
    map_by: socket
    use: predict
    points: {1: 16.42, 2: 41.72, 4: 83.12, 8: 168.48, 16: 337.23, 32: 670.47, 64: 1274.33,
             128: 2436.12, 256: 4126.99, 512: 7359.76, 1KiB: 13144.77, 2KiB: 19005.43,
             4KiB: 21299.74, 8KiB: 24421.51, 16KiB: 24586.13, 32KiB: 24267.13, 64KiB: 24769.4,
             128KiB: 24742.86, 256KiB: 24761.2, 512KiB: 24731.68, 1MiB: 24762.13, 2MiB: 24786.03,
             4MiB: 24782.62}
  - benchmark: osu_bcast
    nodes: 2
    per_node: 4
    map_by: socket
    use: predict
    points: {1: 1.71, 2: 1.73, 4: 1.73, 8: 1.74, 16: 1.7, 32: 1.94, 64: 2.22, 128: 2.38, 256: 2.71,
             512: 2.87, 1KiB: 3.24, 2KiB: 4.09, 4KiB: 5.91, 8KiB: 9.21, 16KiB: 16.27, 32KiB: 28.45,
             64KiB: 52.05, 128KiB: 98.71, 256KiB: 194.07, 512KiB: 282.69, 1MiB: 553.41,
             2MiB: 1080.15, 4MiB: 1787.13}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 4
    map_by: socket
    use: predict
    points: {1: 3.76, 2: 3.83, 4: 3.73, 8: 3.74, 16: 3.82, 32: 4.06, 64: 4.45, 128: 4.8, 256: 5.79,
             512: 5.91, 1KiB: 6.55, 2KiB: 8.5, 4KiB: 10.35, 8KiB: 14.06, 16KiB: 22.25, 32KiB: 33.76,
             64KiB: 57.94, 128KiB: 105.26, 256KiB: 198.92, 512KiB: 451.08, 1MiB: 878.42,
             2MiB: 1698.0, 4MiB: 3375.92}
  - benchmark: osu_bcast
    nodes: 32
    per_node: 4
    map_by: socket
    use: predict
    points: {1: 6.31, 2: 6.2, 4: 6.18, 8: 6.2, 16: 6.28, 32: 6.52, 64: 6.99, 128: 7.2, 256: 8.66,
             512: 9.08, 1KiB: 9.88, 2KiB: 13.24, 4KiB: 15.45, 8KiB: 19.22, 16KiB: 26.8,
             32KiB: 39.75, 64KiB: 65.47, 128KiB: 114.71, 256KiB: 211.33, 512KiB: 662.94,
             1MiB: 1088.97, 2MiB: 2017.82, 4MiB: 3634.04}
  - benchmark: osu_allreduce
    nodes: 2
    per_node: 4
    map_by: socket
    use: predict
    points: {4: 3.29, 8: 3.26, 16: 3.32, 32: 3.51, 64: 4.01, 128: 4.19, 256: 4.49, 512: 4.77,
             1KiB: 5.47, 2KiB: 7.49, 4KiB: 10.64, 8KiB: 16.7, 16KiB: 28.29, 32KiB: 41.3,
             64KiB: 73.27, 128KiB: 125.47, 256KiB: 225.8, 512KiB: 436.68, 1MiB: 891.45,
             2MiB: 1713.88, 4MiB: 3595.05}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 4
    map_by: socket
    use: predict
    points: {4: 5.76, 8: 5.77, 16: 5.75, 32: 5.99, 64: 6.74, 128: 7.46, 256: 8.61, 512: 9.2,
             1KiB: 10.68, 2KiB: 13.68, 4KiB: 19.02, 8KiB: 29.78, 16KiB: 69.02, 32KiB: 83.95,
             64KiB: 125.65, 128KiB: 188.33, 256KiB: 346.12, 512KiB: 554.03, 1MiB: 1027.61,
             2MiB: 2202.33, 4MiB: 3949.82}
  - benchmark: osu_allreduce
    nodes: 32
    per_node: 4
    map_by: socket
    use: predict
    points: {4: 10.37, 8: 9.93, 16: 10.29, 32: 10.52, 64: 11.23, 128: 11.79, 256: 13.97, 512: 15.29,
             1KiB: 16.87, 2KiB: 21.78, 4KiB: 31.14, 8KiB: 45.01, 16KiB: 255.54, 32KiB: 304.95,
             64KiB: 312.11, 128KiB: 377.65, 256KiB: 717.32, 512KiB: 1500.46, 1MiB: 3075.84,
             2MiB: 4146.22, 4MiB: 7221.41}
