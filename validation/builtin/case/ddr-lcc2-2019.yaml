format: 1
description: DDR InfiniBand and shared memory with Open MPI 4.0, on the LCC2 cluster
about: >-
  Eight cores a node in two sockets, Mellanox MT25204 cards and Open MPI 4.0.1. Every figure is a
  median over four runs. The link and the slot are worked out from the plateau of 1540 MB/s. Within
  a node the largest sizes slow down, as the buffers outgrow the 6 MB cache.
source: >-
  LCC2 at the University of Innsbruck, in github.com/Buchenherz/uibk_parsys_19 (commit ccd452be,
  proseminar/01/benchmark), no licence stated
tolerance: {fit: 10%}
platform:
  nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8}
  network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
  mpi: {library: openmpi-4.0}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 3.555, 2: 3.54, 4: 3.55, 8: 3.605, 16: 3.63, 32: 3.66, 64: 3.82, 128: 4.83,
             256: 5.34, 512: 6.185, 1KiB: 7.265, 2KiB: 9.9, 4KiB: 12.58, 8KiB: 18.425, 16KiB: 26.2,
             32KiB: 36.67, 64KiB: 57.715, 128KiB: 100.55, 256KiB: 187.105, 512KiB: 357.765,
             1MiB: 698.58, 2MiB: 1380.03, 4MiB: 2739.665}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 0.63, 2: 1.27, 4: 2.53, 8: 5.09, 16: 10.245, 32: 20.48, 64: 40.65, 128: 77.455,
             256: 154.175, 512: 295.0, 1KiB: 530.56, 2KiB: 748.305, 4KiB: 925.25, 8KiB: 1062.255,
             16KiB: 1107.78, 32KiB: 1307.055, 64KiB: 1423.04, 128KiB: 1485.15, 256KiB: 1504.055,
             512KiB: 1521.59, 1MiB: 1531.475, 2MiB: 1537.025, 4MiB: 1540.315}
  - benchmark: osu_latency
    nodes: 1
    per_node: 2
    map_by: core
    use: fit
    points: {1: 0.475, 2: 0.475, 4: 0.48, 8: 0.48, 16: 0.51, 32: 0.51, 64: 0.55, 128: 0.585,
             256: 0.62, 512: 0.87, 1KiB: 1.005, 2KiB: 1.295, 4KiB: 3.915, 8KiB: 4.9, 16KiB: 6.62,
             32KiB: 9.23, 64KiB: 14.585, 128KiB: 24.97, 256KiB: 45.75, 512KiB: 87.735, 1MiB: 178.2,
             2MiB: 1289.205, 4MiB: 2880.45}
  - benchmark: osu_bw
    nodes: 1
    per_node: 2
    map_by: core
    use: fit
    points: {1: 4.21, 2: 8.54, 4: 17.06, 8: 33.78, 16: 60.225, 32: 122.06, 64: 206.09, 128: 350.495,
             256: 603.235, 512: 1343.705, 1KiB: 2453.41, 2KiB: 4144.615, 4KiB: 1547.825,
             8KiB: 2393.54, 16KiB: 3067.685, 32KiB: 4113.755, 64KiB: 4923.905, 128KiB: 5540.55,
             256KiB: 5882.39, 512KiB: 6079.945, 1MiB: 5842.91, 2MiB: 5659.15, 4MiB: 1620.185}
  - benchmark: osu_latency
    nodes: 1
    per_node: 2
    map_by: socket
    use: fit
    points: {1: 0.715, 2: 0.715, 4: 0.715, 8: 0.725, 16: 0.865, 32: 0.86, 64: 0.965, 128: 1.2,
             256: 1.445, 512: 2.15, 1KiB: 2.98, 2KiB: 4.685, 4KiB: 4.81, 8KiB: 5.73, 16KiB: 7.56,
             32KiB: 10.17, 64KiB: 15.49, 128KiB: 26.89, 256KiB: 48.94, 512KiB: 94.36, 1MiB: 184.305,
             2MiB: 371.955, 4MiB: 2568.215}
  - benchmark: osu_bw
    nodes: 1
    per_node: 2
    map_by: socket
    use: fit
    points: {1: 4.515, 2: 9.18, 4: 18.41, 8: 36.68, 16: 67.215, 32: 137.785, 64: 194.735,
             128: 192.43, 256: 291.355, 512: 472.38, 1KiB: 643.865, 2KiB: 820.005, 4KiB: 1214.055,
             8KiB: 1946.015, 16KiB: 2722.535, 32KiB: 3780.925, 64KiB: 4691.115, 128KiB: 5381.06,
             256KiB: 5805.045, 512KiB: 6007.02, 1MiB: 6141.11, 2MiB: 5848.42, 4MiB: 1625.33}
