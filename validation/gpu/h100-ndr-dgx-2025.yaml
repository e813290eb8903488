format: 1
description: Two DGX H100; predicts allreduce with two, four and eight GPUs a node
about: >-
  One unbound process drove each node's GPUs. With four and eight of them the middle sizes were too
  erratic to keep. The hardware is taken to be that of a standard DGX H100, on one switch.
source: >-
  MIT ORCD, in github.com/mit-orcd/orcd-benchmarks (commit bca7147f), with no stated licence
tolerance: {fit: 4%, collective: 70%}
platform:
  nodes: {count: 2, sockets: 2, cores_per_socket: 56, bus: pcie5-x16, gpus: {count: 8, model: h100-sxm}}
  network: {transport: infiniband, link: ndr-4x, adapter: connectx7, adapters: 8, topology: {kind: switch}}
  nccl: {version: '2.18'}
measurements:
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 2
    use: fit
    points: {8: 7.88, 16: 7.73, 32: 8.07, 64: 8.01, 128: 8.04, 256: 8.08, 512: 7.95, 1KiB: 8.36,
             2KiB: 8.35, 4KiB: 8.61, 8KiB: 8.85, 16KiB: 9.12, 32KiB: 9.4, 64KiB: 21.63,
             128KiB: 22.01, 256KiB: 23.03, 512KiB: 23.59, 1MiB: 27.71, 2MiB: 29.46, 4MiB: 33.9,
             8MiB: 45.6, 16MiB: 70.46, 32MiB: 120.4, 64MiB: 214.0, 128MiB: 404.8, 256MiB: 775.4,
             512MiB: 1522.0, 1GiB: 2985.0, 2GiB: 5896.2, 4GiB: 11707.0, 8GiB: 23326.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 1
    use: fit
    points: {8: 14.28, 16: 14.11, 32: 14.27, 64: 14.28, 128: 14.54, 256: 14.5, 512: 14.75,
             1KiB: 15.54, 2KiB: 15.61, 4KiB: 16.09, 8KiB: 17.14, 16KiB: 18.15, 32KiB: 20.59,
             64KiB: 24.88, 128KiB: 34.1, 256KiB: 35.22, 512KiB: 43.15, 1MiB: 54.84, 2MiB: 78.78,
             4MiB: 130.5, 8MiB: 219.9, 16MiB: 412.4, 32MiB: 808.5, 64MiB: 1590.6, 128MiB: 3054.2,
             256MiB: 5846.7, 512MiB: 11344.0, 1GiB: 22244.0, 2GiB: 44020.0, 4GiB: 87560.0,
             8GiB: 176422.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 2
    use: predict
    points: {8: 16.03, 16: 15.67, 32: 15.9, 64: 15.89, 128: 16.14, 256: 16.51, 512: 16.77,
             1KiB: 17.51, 2KiB: 18.27, 4KiB: 19.19, 8KiB: 20.21, 16KiB: 291.4, 32KiB: 29.22,
             64KiB: 39.91, 128KiB: 74.75, 256KiB: 93.3, 512KiB: 63.3, 1MiB: 79.1, 2MiB: 77.74,
             4MiB: 101.2, 8MiB: 172.0, 16MiB: 317.1, 32MiB: 588.5, 64MiB: 1101.0, 128MiB: 1479.2,
             256MiB: 2838.5, 512MiB: 5561.2, 1GiB: 10996.0, 2GiB: 21872.0, 4GiB: 44024.0,
             8GiB: 87072.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 4
    use: predict
    points: {16: 24.58, 32: 24.99, 64: 24.51, 128: 24.81, 256: 35.05, 512: 21.93, 1KiB: 24.72,
             2KiB: 25.17, 4KiB: 22.46, 1GiB: 6741.1, 2GiB: 11533.0, 4GiB: 23607.0, 8GiB: 45789.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 8
    use: predict
    points: {16: 39.09, 32: 39.07, 64: 38.8, 128: 39.71, 256: 52.25, 512: 39.28, 1KiB: 39.56,
             2KiB: 40.22, 4KiB: 40.82, 1GiB: 5961.9, 2GiB: 9270.2, 4GiB: 17662.0, 8GiB: 34409.0,
             16GiB: 68195.0}
