format: 1
description: AWS EFA with Intel MPI 2019; predicts collectives and forced algorithms on up to 32 full nodes
about: >-
  One placement group of c5n.18xlarge instances, with Intel MPI 2019.4. The slot, a single switch
  and the library's default pinning are assumed. Point-to-point figures are medians (osu_latency,
  osu_bw) or means (osu_bibw, osu_mbw_mr) of nine or ten runs, less the sizes that scatter by over a
  fifth. A collective was run once, and the cloud is noisy: the broadcast on 2 nodes is dropped,
  since its short messages were slower than on 16.
source: >-
  Jiawei Zhuang, in github.com/JiaweiZhuang/aws-mpi-benchmark (commit 3d6207f7, the tables in
  notebooks/), MIT licence
tolerance: {fit: 9%, load: 46%, collective: 88%, forced: 345%}
platform:
  nodes: {count: 32, sockets: 2, cores_per_socket: 18, processor: xeon-8124m, bus: pcie3-x16}
  network: {transport: efa, link: 100Gb/s, adapters: 1, topology: {kind: switch}}
  mpi: {library: intel-mpi-2019}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 17.08, 2: 16.11, 4: 16.11, 8: 16.11, 16: 16.17, 32: 16.17, 64: 16.18, 128: 16.19,
             256: 16.3, 512: 16.52, 1KiB: 16.96, 2KiB: 17.54, 4KiB: 19.18, 8KiB: 22.5, 16KiB: 59.44,
             32KiB: 66.47, 64KiB: 75.76, 128KiB: 90.66, 256KiB: 163.28, 512KiB: 319.79,
             1MiB: 626.63, 2MiB: 1175.66, 4MiB: 2338.51}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {8: 5.11, 16: 10.21, 64: 41.48, 256: 171.53, 4KiB: 2461.72, 8KiB: 4463.43,
             16KiB: 4661.04, 32KiB: 6310.09, 64KiB: 7410.22, 128KiB: 8357.24, 256KiB: 8880.24,
             512KiB: 9167.56, 1MiB: 9118.82, 2MiB: 8598.53, 4MiB: 8167.85}
  - benchmark: osu_bibw
    nodes: 2
    per_node: 1
    use: predict
    points: {16: 18.58, 64: 75.02, 256: 306.0, 4KiB: 4662.97, 16KiB: 7306.21, 64KiB: 8225.88,
             256KiB: 7952.31, 1MiB: 7659.96, 4MiB: 7222.82}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 36
    use: predict
    points: {1: 4.16, 4: 22.59, 16: 89.46, 64: 358.61, 256: 1388.39, 1KiB: 5216.92, 4KiB: 11619.32,
             16KiB: 11878.73, 64KiB: 11840.23, 256KiB: 11959.91, 1MiB: 12052.05, 4MiB: 12137.28}
  - benchmark: osu_bcast
    nodes: 1
    per_node: 36
    use: predict
    points: {16: 1.82, 64: 1.81, 256: 1.94, 1KiB: 2.1, 4KiB: 2.78, 16KiB: 7.32, 64KiB: 23.68,
             256KiB: 91.23, 1MiB: 372.56}
  - benchmark: osu_bcast
    nodes: 4
    per_node: 36
    use: predict
    points: {16: 20.8, 64: 20.82, 256: 21.16, 1KiB: 22.49, 4KiB: 24.58, 16KiB: 38.82, 64KiB: 123.42,
             256KiB: 314.9, 1MiB: 1366.22}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 36
    use: predict
    points: {16: 20.66, 64: 20.58, 256: 20.87, 1KiB: 54.97, 4KiB: 59.67, 16KiB: 75.59,
             64KiB: 128.36, 256KiB: 345.61, 1MiB: 1671.43}
  - benchmark: osu_bcast
    nodes: 16
    per_node: 36
    use: predict
    points: {16: 20.76, 64: 20.88, 256: 20.74, 1KiB: 22.11, 4KiB: 24.31, 16KiB: 121.78,
             64KiB: 136.21, 256KiB: 437.11, 1MiB: 1890.68}
  - benchmark: osu_bcast
    nodes: 32
    per_node: 36
    use: predict
    points: {16: 43.62, 64: 44.81, 256: 45.01, 1KiB: 48.23, 4KiB: 52.39, 16KiB: 93.33,
             64KiB: 156.05, 256KiB: 316.12, 1MiB: 2109.76}
  - benchmark: osu_allreduce
    nodes: 1
    per_node: 36
    use: predict
    points: {16: 1.9, 64: 1.89, 256: 2.28, 1KiB: 3.7, 4KiB: 7.46, 16KiB: 17.36, 64KiB: 37.43,
             256KiB: 109.46, 1MiB: 685.84}
  - benchmark: osu_allreduce
    nodes: 2
    per_node: 36
    use: predict
    points: {16: 31.92, 64: 32.65, 256: 32.94, 1KiB: 35.28, 4KiB: 40.59, 16KiB: 96.27,
             64KiB: 187.34, 256KiB: 511.64, 1MiB: 1683.33}
  - benchmark: osu_allreduce
    nodes: 4
    per_node: 36
    use: predict
    points: {16: 32.97, 64: 33.79, 256: 33.23, 1KiB: 36.67, 4KiB: 41.92, 16KiB: 151.54,
             64KiB: 208.77, 256KiB: 512.78, 1MiB: 1548.67}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 36
    use: predict
    points: {16: 65.47, 64: 65.31, 256: 68.95, 1KiB: 68.21, 4KiB: 77.2, 16KiB: 218.55,
             64KiB: 591.48, 256KiB: 898.9, 1MiB: 2003.54}
  - benchmark: osu_allreduce
    nodes: 16
    per_node: 36
    use: predict
    points: {16: 74.27, 64: 73.57, 256: 74.45, 1KiB: 78.26, 4KiB: 86.05, 16KiB: 294.37,
             64KiB: 568.85, 256KiB: 874.96, 1MiB: 2150.95}
  - benchmark: osu_allreduce
    nodes: 32
    per_node: 36
    use: predict
    points: {16: 110.04, 64: 110.37, 256: 111.8, 1KiB: 114.85, 4KiB: 125.95, 16KiB: 362.63,
             64KiB: 686.89, 256KiB: 954.3, 1MiB: 3203.73}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_BCAST: 1}
    points: {1: 120.34, 16: 119.72, 256: 121.13, 4KiB: 137.55, 64KiB: 466.25, 1MiB: 3311.74}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_BCAST: 2}
    points: {1: 117.98, 16: 118.77, 256: 119.46, 4KiB: 135.67, 64KiB: 8771.07, 1MiB: 9974.42}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_BCAST: 4}
    points: {1: 93.28, 16: 78.95, 256: 78.71, 4KiB: 92.37, 64KiB: 348.48, 1MiB: 2649.45}
  - benchmark: osu_bcast
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_BCAST: 8}
    points: {1: 30.18, 16: 29.6, 256: 30.6, 4KiB: 45.51, 64KiB: 305.08, 1MiB: 2583.73}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_ALLREDUCE: 1}
    points: {4: 318.87, 64: 318.77, 1KiB: 334.7, 16KiB: 597.15, 256KiB: 4171.69}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_ALLREDUCE: 2}
    points: {4: 193.25, 64: 194.34, 1KiB: 424.92, 16KiB: 403.17, 256KiB: 720.79}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_ALLREDUCE: 3}
    points: {4: 87.33, 64: 56.78, 1KiB: 78.22, 16KiB: 172.71, 256KiB: 2489.23}
  - benchmark: osu_allreduce
    nodes: 8
    per_node: 36
    use: predict
    set: {I_MPI_ADJUST_ALLREDUCE: 4}
    points: {4: 76.41, 64: 66.06, 1KiB: 69.13, 16KiB: 212.19, 256KiB: 909.34}
