format: 1
description: Four V100 and two EDR adapters a node, on ABCI; predicts allreduce and broadcast on up to 32 nodes
about: >-
  Its nccl-tests printed the time of rank 0 alone, over 100 iterations, so a broadcast is timed at
  its root. Direct NVLink, the slots, the model of card and a fabric with no blocking are
  assumptions.
source: >-
  AIST, in github.com/aistabci/abci2.0benchmark (commit f0aa27f2), MIT licence
tolerance: {fit: 12%, collective: 21%}
platform:
  nodes: {count: 32, sockets: 2, cores_per_socket: 20, bus: pcie3-x16, gpus: {count: 4, model: v100-sxm}}
  network: {transport: infiniband, link: edr-4x, adapter: connectx5, adapters: 2, topology: {kind: switch}}
  nccl: {version: '2.8'}
measurements:
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: fit
    points: {4: 8.48, 8: 8.19, 16: 8.14, 32: 8.28, 64: 8.3, 128: 8.44, 256: 8.46, 512: 8.73,
             1KiB: 9.42, 2KiB: 10.43, 4KiB: 10.99, 8KiB: 13.27, 16KiB: 17.14, 32KiB: 20.23,
             64KiB: 22.33, 128KiB: 26.11, 256KiB: 34.12, 512KiB: 64.35, 1MiB: 79.05, 2MiB: 103.0,
             4MiB: 101.2, 8MiB: 148.7, 16MiB: 254.5, 32MiB: 447.3}
  - benchmark: nccl_bcast
    nodes: 1
    per_node: 4
    use: fit
    points: {4: 6.29, 8: 5.24, 16: 5.22, 32: 5.26, 64: 5.24, 128: 5.26, 256: 5.31, 512: 5.27,
             1KiB: 5.76, 2KiB: 6.71, 4KiB: 7.61, 8KiB: 8.95, 16KiB: 11.33, 32KiB: 14.44,
             64KiB: 16.58, 128KiB: 20.41, 256KiB: 26.41, 512KiB: 34.55, 1MiB: 48.12, 2MiB: 57.5,
             4MiB: 76.96, 8MiB: 113.4, 16MiB: 187.3, 32MiB: 332.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 4
    use: fit
    points: {4: 17.98, 8: 17.93, 16: 17.99, 32: 17.95, 64: 18.28, 128: 18.74, 256: 18.92,
             512: 19.81, 1KiB: 23.33, 2KiB: 24.37, 4KiB: 29.6, 8KiB: 31.96, 16KiB: 37.24,
             32KiB: 47.4, 64KiB: 53.15, 128KiB: 60.06, 256KiB: 91.96, 512KiB: 150.0, 1MiB: 198.7,
             2MiB: 287.9, 4MiB: 445.6, 8MiB: 792.6, 16MiB: 1511.2, 32MiB: 2970.9}
  - benchmark: nccl_bcast
    nodes: 2
    per_node: 4
    use: predict
    points: {4: 5.29, 8: 5.12, 16: 5.12, 32: 5.16, 64: 5.2, 128: 5.18, 256: 5.22, 512: 5.23,
             1KiB: 5.67, 2KiB: 6.98, 4KiB: 10.45, 8KiB: 11.27, 16KiB: 11.96, 32KiB: 16.36,
             64KiB: 34.39, 128KiB: 41.64, 256KiB: 60.52, 512KiB: 90.37, 1MiB: 150.6, 2MiB: 356.1,
             4MiB: 482.4, 8MiB: 690.8, 16MiB: 1083.3, 32MiB: 1850.5}
  - benchmark: nccl_allreduce
    nodes: 4
    per_node: 4
    use: predict
    points: {4: 31.31, 8: 30.74, 16: 31.06, 32: 31.19, 64: 31.65, 128: 32.29, 256: 32.6, 512: 34.2,
             1KiB: 37.45, 2KiB: 43.63, 4KiB: 49.8, 8KiB: 53.62, 16KiB: 57.01, 32KiB: 76.7,
             64KiB: 97.05, 128KiB: 98.85, 256KiB: 104.3, 512KiB: 173.3, 1MiB: 295.6, 2MiB: 400.7,
             4MiB: 585.5, 8MiB: 928.2, 16MiB: 1633.2, 32MiB: 3156.6}
  - benchmark: nccl_allreduce
    nodes: 8
    per_node: 4
    use: predict
    points: {4: 41.36, 8: 40.79, 16: 41.1, 32: 41.26, 64: 41.68, 128: 42.33, 256: 42.78, 512: 44.7,
             1KiB: 49.5, 2KiB: 57.47, 4KiB: 66.18, 8KiB: 70.14, 16KiB: 74.15, 32KiB: 104.4,
             64KiB: 162.4, 128KiB: 186.6, 256KiB: 191.1, 512KiB: 195.4, 1MiB: 337.7, 2MiB: 592.7,
             4MiB: 810.6, 8MiB: 1183.3, 16MiB: 1895.4, 32MiB: 3319.4}
  - benchmark: nccl_bcast
    nodes: 8
    per_node: 4
    use: predict
    points: {4: 5.33, 8: 5.26, 16: 5.26, 32: 5.27, 64: 5.28, 128: 5.28, 256: 5.32, 512: 5.36,
             1KiB: 5.82, 2KiB: 7.04, 4KiB: 10.48, 8KiB: 17.62, 16KiB: 31.71, 32KiB: 33.55,
             64KiB: 44.2, 128KiB: 57.65, 256KiB: 142.1, 512KiB: 164.5, 1MiB: 230.5, 2MiB: 355.1,
             4MiB: 593.5, 8MiB: 1718.2, 16MiB: 2251.7, 32MiB: 3208.8}
  - benchmark: nccl_allreduce
    nodes: 16
    per_node: 4
    use: predict
    points: {4: 56.18, 8: 50.38, 16: 50.98, 32: 50.96, 64: 51.33, 128: 52.93, 256: 53.02,
             512: 55.39, 1KiB: 61.77, 2KiB: 71.49, 4KiB: 82.46, 8KiB: 94.91, 16KiB: 98.15,
             32KiB: 131.0, 64KiB: 209.3, 128KiB: 343.5, 256KiB: 365.2, 512KiB: 367.9, 1MiB: 380.7,
             2MiB: 697.3, 4MiB: 986.0, 8MiB: 1537.3, 16MiB: 2376.4, 32MiB: 3857.6}
  - benchmark: nccl_bcast
    nodes: 16
    per_node: 4
    use: predict
    points: {4: 5.56, 8: 5.28, 16: 5.29, 32: 5.33, 64: 5.33, 128: 5.39, 256: 5.38, 512: 5.41,
             1KiB: 5.86, 2KiB: 7.04, 4KiB: 10.6, 8KiB: 17.87, 16KiB: 32.0, 32KiB: 60.88,
             64KiB: 76.14, 128KiB: 91.25, 256KiB: 114.8, 512KiB: 278.4, 1MiB: 331.9, 2MiB: 472.3,
             4MiB: 748.1, 8MiB: 1205.1, 16MiB: 3654.6, 32MiB: 4764.9}
  - benchmark: nccl_allreduce
    nodes: 32
    per_node: 4
    use: predict
    points: {4: 63.27, 8: 61.57, 16: 61.91, 32: 61.57, 64: 62.69, 128: 64.99, 256: 64.72,
             512: 67.79, 1KiB: 74.91, 2KiB: 87.32, 4KiB: 100.3, 8KiB: 104.0, 16KiB: 133.7,
             32KiB: 161.6, 64KiB: 259.0, 128KiB: 433.8, 256KiB: 492.0, 512KiB: 729.6, 1MiB: 507.1,
             2MiB: 800.4, 4MiB: 1096.3, 8MiB: 1663.3, 16MiB: 3677.4, 32MiB: 5031.7}
