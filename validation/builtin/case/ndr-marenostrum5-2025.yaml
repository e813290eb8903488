format: 1
description: NDR200 InfiniBand with Open MPI 4.1, not calibrated; predicts collectives on up to 64 nodes
about: >-
  The accelerated partition of MareNostrum 5 at BSC, one rank a node and host memory only, with Open
  MPI 4.1.5, one rendezvous rail and no hcoll. The slot is assumed, and one switch replaces a fat
  tree in which the jobs' places are unknown. PICO took the figures. Like IMB it times the slowest
  rank of each call between barriers, so they stand under IMB's names and sizes. Each is the median
  of the last four fifths of a job's calls, dropped if the quartiles are over 30% apart. A rules
  file forced the algorithms, unsegmented, and made the barrier recursive doubling. There is no
  curve of two ranks to fit. Comments name the source's archives.
source: >-
  Daniele De Sensi, Saverio Pasqualoni and co-workers, in github.com/HLC-Lab/pico (commit 413bc5d0,
  results/mare_nostrum), MIT licence
tolerance: {unfitted: 117%}
platform:
  nodes: {count: 64, sockets: 2, cores_per_socket: 40, processor: xeon-8460y, bus: pcie5-x16}
  network: {transport: infiniband, link: ndr-2x, adapter: connectx7, adapters: 4, topology: {kind: switch}}
  mpi: {library: openmpi-4.1-ucx, max_rails: 1}
measurements:
  - benchmark: imb_allreduce  # 2025_04_10___20_36_45
    nodes: 32
    per_node: 1
    use: predict
    points: {32: 16.21, 256: 29.73, 2KiB: 33.42, 16KiB: 44.96, 128KiB: 87.32, 1MiB: 302.26,
             8MiB: 1884.57}
  - benchmark: imb_allreduce  # 2025_04_10___20_36_45
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_allreduce_algorithm: 3}
    points: {32: 17.05, 256: 22.33, 2KiB: 29.02, 16KiB: 41.66, 128KiB: 112.43, 1MiB: 778.28,
             8MiB: 5277.94}
  - benchmark: imb_allreduce  # 2025_04_10___20_36_45
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_allreduce_algorithm: 4}
    points: {256: 111.36, 2KiB: 118.56, 16KiB: 148.31, 128KiB: 232.93, 1MiB: 776.07, 8MiB: 2880.54}
  - benchmark: imb_allgather  # 2025_04_12___14_04_47
    nodes: 32
    per_node: 1
    use: predict
    points: {8: 13.48, 64: 19.18, 512: 25.56, 4KiB: 81.53, 32KiB: 179.07, 256KiB: 785.41}
  - benchmark: imb_allgather  # 2025_04_12___14_04_47
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_allgather_algorithm: 3}
    points: {8: 13.9, 64: 18.29, 512: 26.31, 4KiB: 38.24, 32KiB: 95.86, 256KiB: 503.16}
  - benchmark: imb_allgather  # 2025_04_12___14_04_47
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_allgather_algorithm: 4}
    points: {8: 48.73, 64: 52.78, 512: 69.21, 4KiB: 108.84, 32KiB: 320.6, 256KiB: 782.66}
  - benchmark: imb_reduce_scatter  # 2025_04_12___14_04_47
    nodes: 32
    per_node: 1
    use: predict
    points: {8: 22.14, 64: 15.96, 512: 22.59, 4KiB: 45.73, 32KiB: 431.0, 256KiB: 1968.96}
  - benchmark: imb_alltoall  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    points: {8: 19.38, 64: 20.05, 512: 11.94, 4KiB: 21.25, 32KiB: 70.35, 256KiB: 379.05}
  - benchmark: imb_alltoall  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_alltoall_algorithm: 2}
    points: {8: 58.69, 64: 63.51, 512: 78.13, 4KiB: 121.48, 32KiB: 262.4, 256KiB: 730.16}
  - benchmark: imb_alltoall  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_alltoall_algorithm: 3}
    points: {8: 18.93, 64: 20.62, 512: 31.84, 4KiB: 68.98, 32KiB: 526.12, 256KiB: 7169.39}
  - benchmark: imb_bcast  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    points: {32: 16.25, 256: 20.1, 2KiB: 14.51, 16KiB: 32.39, 128KiB: 105.66, 1MiB: 698.24,
             8MiB: 5438.87}
  - benchmark: imb_bcast  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_bcast_algorithm: 5}
    points: {32: 12.47, 256: 16.15, 2KiB: 20.83, 16KiB: 43.54, 128KiB: 89.68, 1MiB: 423.46,
             8MiB: 3090.76}
  - benchmark: imb_bcast  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_bcast_algorithm: 6}
    points: {32: 16.29, 256: 20.07, 2KiB: 22.26, 16KiB: 44.88, 128KiB: 118.16, 1MiB: 672.57,
             8MiB: 5119.39}
  - benchmark: imb_bcast  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_bcast_algorithm: 8}
    points: {256: 18.54, 2KiB: 21.5, 16KiB: 34.26, 128KiB: 65.78, 1MiB: 174.25, 8MiB: 867.93}
  - benchmark: imb_bcast  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_bcast_algorithm: 9}
    points: {256: 59.12, 2KiB: 63.87, 16KiB: 85.23, 128KiB: 137.52, 1MiB: 354.25, 8MiB: 1048.99}
  - benchmark: imb_gather  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    points: {8: 16.85, 64: 19.11, 512: 23.86, 4KiB: 36.71, 32KiB: 85.08, 256KiB: 383.12}
  - benchmark: imb_reduce  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    points: {32: 16.51, 256: 19.07, 2KiB: 23.27, 16KiB: 38.57, 128KiB: 83.64, 1MiB: 1534.66,
             8MiB: 7501.04}
  - benchmark: imb_reduce  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_reduce_algorithm: 1}
    points: {32: 4.71, 256: 6.47, 2KiB: 13.94, 16KiB: 75.79, 128KiB: 677.06, 1MiB: 2628.11,
             8MiB: 26096.09}
  - benchmark: imb_scatter  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    points: {8: 17.11, 64: 19.36, 512: 10.9, 4KiB: 10.66, 32KiB: 49.69, 256KiB: 341.56}
  - benchmark: imb_scatter  # 2025_04_12___14_07_21
    nodes: 32
    per_node: 1
    use: predict
    set: {coll_tuned_scatter_algorithm: 2}
    points: {8: 17.62, 64: 20.38, 512: 26.05, 4KiB: 37.06, 32KiB: 81.19, 256KiB: 413.27}
  - benchmark: imb_allreduce  # 2025_06_05___20_58_44
    nodes: 60
    per_node: 1
    use: predict
    points: {32: 22.05, 256: 39.58, 2KiB: 44.87, 16KiB: 64.9, 128KiB: 134.78, 1MiB: 470.28,
             8MiB: 3349.55}
  - benchmark: imb_allreduce  # 2025_06_05___20_58_44
    nodes: 60
    per_node: 1
    use: predict
    set: {coll_tuned_allreduce_algorithm: 3}
    points: {32: 22.0, 256: 24.79, 2KiB: 32.61, 16KiB: 55.19, 128KiB: 188.28, 1MiB: 965.65,
             8MiB: 6870.46}
  - benchmark: imb_allgather  # 2025_06_05___20_58_44
    nodes: 60
    per_node: 1
    use: predict
    points: {4: 20.61, 32: 21.84, 272: 28.03, 2184: 114.47, 17476: 329.16, 139808: 1388.17}
  - benchmark: imb_reduce_scatter  # 2025_06_05___20_58_44
    nodes: 60
    per_node: 1
    use: predict
    points: {4: 27.29, 32: 30.12, 272: 35.88, 2184: 79.55, 17476: 445.58, 139808: 2009.79}
  - benchmark: imb_reduce_scatter  # 2025_06_05___15_11_38
    nodes: 64
    per_node: 1
    use: predict
    points: {32: 38.93, 256: 29.56, 2KiB: 58.2, 16KiB: 952.49, 128KiB: 4688.16}
