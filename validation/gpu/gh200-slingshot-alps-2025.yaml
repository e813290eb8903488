format: 1
description: Four GH200 a node on Slingshot, on Alps; predicts allreduce on up to 128 nodes
about: >-
  NCCL ran through aws-ofi-nccl with NCCL_NET_GDR_LEVEL=PHB. A point is the quicker of two runs, and
  two sizes that failed their data check are missing. Where the nodes lay in the dragonfly is
  unknown, so one switch stands for it; the link rate and the slots are assumptions.
source: >-
  measured on CSCS Alps, in github.com/boeschf/nccl-benchmark-on-alps-2025 (commit 897cff44), with
  no stated licence
tolerance: {fit: 8%, collective: 28%}
platform:
  nodes: {count: 128, sockets: 4, cores_per_socket: 72, bus: pcie4-x16, gpus: {count: 4, model: gh200}}
  network: {transport: slingshot, link: 200Gb/s, adapters: 4, topology: {kind: switch}}
  nccl: {version: '2.23'}
measurements:
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: fit
    points: {8: 7.72, 16: 7.78, 32: 8.36, 64: 8.93, 128: 8.98, 256: 9.4, 512: 9.37, 1KiB: 9.36,
             2KiB: 9.36, 4KiB: 9.49, 8KiB: 9.83, 16KiB: 10.69, 32KiB: 10.86, 64KiB: 11.01,
             128KiB: 11.35, 256KiB: 11.55, 512KiB: 14.47, 1MiB: 18.49, 2MiB: 30.01, 4MiB: 43.47,
             8MiB: 62.3, 16MiB: 101.5, 32MiB: 178.7, 64MiB: 336.8, 128MiB: 635.5, 256MiB: 1228.5,
             512MiB: 2407.5, 1GiB: 4764.8, 2GiB: 9511.8, 4GiB: 19002.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 4
    use: fit
    points: {8: 18.74, 16: 18.67, 32: 18.29, 64: 18.84, 128: 20.97, 256: 21.67, 512: 22.0,
             1KiB: 23.11, 2KiB: 24.94, 4KiB: 38.03, 8KiB: 42.88, 16KiB: 50.63, 32KiB: 50.82,
             64KiB: 139.9, 128KiB: 193.9, 256KiB: 347.9, 512KiB: 666.4, 1MiB: 863.7, 2MiB: 129.2,
             4MiB: 188.8, 8MiB: 299.9, 16MiB: 428.3, 32MiB: 631.8, 64MiB: 1087.0, 128MiB: 1837.5,
             256MiB: 3319.8, 512MiB: 6260.0, 1GiB: 12158.0, 2GiB: 23928.0, 4GiB: 47487.0}
  - benchmark: nccl_allreduce
    nodes: 4
    per_node: 4
    use: predict
    points: {8: 30.72, 16: 30.25, 32: 29.79, 64: 30.61, 128: 34.78, 256: 35.65, 512: 35.72,
             1KiB: 38.93, 2KiB: 42.32, 4KiB: 73.34, 8KiB: 88.95, 16KiB: 100.1, 32KiB: 102.0,
             64KiB: 130.5, 128KiB: 260.3, 256KiB: 382.0, 512KiB: 809.4, 1MiB: 1437.4, 2MiB: 210.5,
             4MiB: 313.4, 8MiB: 515.3, 16MiB: 2095.2, 32MiB: 1314.0, 64MiB: 1428.4, 128MiB: 2822.3,
             256MiB: 5567.2, 512MiB: 10933.0, 1GiB: 21952.0, 2GiB: 43660.0, 4GiB: 86978.0}
  - benchmark: nccl_allreduce
    nodes: 8
    per_node: 4
    use: predict
    points: {8: 42.57, 16: 41.67, 32: 41.03, 64: 42.39, 128: 47.6, 256: 51.17, 512: 51.19,
             1KiB: 54.48, 2KiB: 59.87, 4KiB: 108.0, 8KiB: 128.3, 16KiB: 152.0, 32KiB: 151.3,
             64KiB: 198.5, 128KiB: 256.7, 256KiB: 505.3, 512KiB: 793.9, 1MiB: 229.2, 2MiB: 280.7,
             4MiB: 418.7, 8MiB: 676.0, 16MiB: 2248.7, 64MiB: 2735.1, 128MiB: 2900.0, 256MiB: 5793.4,
             512MiB: 11453.0, 1GiB: 22670.0, 2GiB: 45531.0, 4GiB: 89983.0}
  - benchmark: nccl_allreduce
    nodes: 16
    per_node: 4
    use: predict
    points: {8: 55.4, 16: 53.55, 32: 53.06, 64: 53.85, 128: 61.16, 256: 67.02, 512: 65.16,
             1KiB: 70.18, 2KiB: 77.94, 4KiB: 143.8, 8KiB: 168.7, 16KiB: 200.3, 32KiB: 202.8,
             64KiB: 260.3, 128KiB: 337.6, 256KiB: 214.4, 512KiB: 240.7, 1MiB: 284.1, 2MiB: 356.3,
             4MiB: 531.2, 8MiB: 850.8, 16MiB: 1292.5, 32MiB: 1622.7, 128MiB: 5494.7, 256MiB: 5862.4,
             512MiB: 11653.0, 1GiB: 23142.0, 2GiB: 45822.0, 4GiB: 91776.0}
  - benchmark: nccl_allreduce
    nodes: 32
    per_node: 4
    use: predict
    points: {8: 65.57, 16: 64.87, 32: 63.45, 64: 64.63, 128: 75.57, 256: 84.01, 512: 79.48,
             1KiB: 86.13, 2KiB: 96.43, 4KiB: 178.8, 8KiB: 206.1, 16KiB: 247.6, 32KiB: 249.0,
             64KiB: 323.0, 128KiB: 420.6, 256KiB: 419.7, 512KiB: 314.1, 1MiB: 342.4, 2MiB: 427.6,
             4MiB: 637.1, 8MiB: 1064.5, 16MiB: 1541.0, 32MiB: 1918.9, 64MiB: 3026.6, 128MiB: 4864.7,
             256MiB: 11141.0, 512MiB: 11902.0, 1GiB: 23406.0, 2GiB: 46399.0, 4GiB: 92121.0}
  - benchmark: nccl_allreduce
    nodes: 64
    per_node: 4
    use: predict
    points: {8: 79.72, 16: 152.7, 32: 75.12, 64: 76.43, 128: 90.71, 256: 99.52, 512: 100.3,
             1KiB: 101.9, 2KiB: 114.2, 4KiB: 212.7, 8KiB: 245.9, 16KiB: 296.4, 32KiB: 301.2,
             64KiB: 385.8, 128KiB: 504.2, 256KiB: 476.8, 512KiB: 371.5, 1MiB: 400.8, 2MiB: 519.4,
             4MiB: 761.1, 8MiB: 1196.4, 16MiB: 1806.1, 32MiB: 2281.0, 64MiB: 3321.3, 128MiB: 5706.7,
             256MiB: 9639.3, 512MiB: 22836.0, 1GiB: 24422.0, 2GiB: 46693.0, 4GiB: 92778.0}
  - benchmark: nccl_allreduce
    nodes: 128
    per_node: 4
    use: predict
    points: {8: 148.5, 16: 93.32, 32: 91.13, 64: 93.51, 128: 107.9, 256: 120.6, 512: 115.3,
             1KiB: 121.9, 2KiB: 136.8, 4KiB: 248.6, 8KiB: 287.2, 16KiB: 347.9, 32KiB: 351.0,
             64KiB: 447.3, 128KiB: 587.3, 256KiB: 786.4, 512KiB: 758.6, 1MiB: 525.3, 2MiB: 648.1,
             4MiB: 883.9, 8MiB: 1404.6, 16MiB: 2077.2, 32MiB: 2448.0, 64MiB: 3574.8, 128MiB: 5885.7,
             256MiB: 10331.0, 512MiB: 17755.0, 1GiB: 32172.0, 2GiB: 49423.0, 4GiB: 95080.0}
