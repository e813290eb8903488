format: 1
description: Up to six H100 of one node; predicts forced algorithms and protocols
about: >-
  One process drove all the GPUs, on a host that had other work. The runs of Tree and of the
  protocols print no header, and their four GPUs are inferred from their bus bandwidth.
source: >-
  github.com/waynehacking8/nccl-collectives-bench (commit 38c093ed), MIT licence
tolerance: {fit: 5%, forced: 6%}
platform:
  nodes: {count: 1, sockets: 2, cores_per_socket: 32, bus: pcie5-x16, gpus: {count: 8, model: h100-sxm}}
  network: {transport: infiniband, link: ndr-4x, adapter: connectx7, adapters: 8, topology: {kind: switch}}
  nccl: {version: '2.29'}
measurements:
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: fit
    points: {8: 23.3, 16: 23.44, 32: 23.23, 64: 23.34, 128: 23.17, 256: 23.3, 512: 23.27,
             1KiB: 23.28, 2KiB: 23.23, 4KiB: 23.17, 8KiB: 23.75, 16KiB: 24.34, 32KiB: 25.05,
             64KiB: 25.49, 128KiB: 26.32, 256KiB: 27.19, 512KiB: 27.88, 1MiB: 26.76, 2MiB: 30.32,
             4MiB: 43.43, 8MiB: 63.07, 16MiB: 101.86, 32MiB: 175.81, 64MiB: 329.39, 128MiB: 617.74,
             256MiB: 1186.22, 512MiB: 2315.4, 1GiB: 4532.51, 2GiB: 8926.72, 4GiB: 17744.6,
             8GiB: 35187.6}
  - benchmark: nccl_allgather
    nodes: 1
    per_node: 4
    use: fit
    points: {64: 22.54, 128: 22.46, 256: 22.3, 512: 22.18, 1KiB: 22.11, 2KiB: 22.14, 4KiB: 22.17,
             8KiB: 59.46, 16KiB: 24.64, 32KiB: 23.63, 64KiB: 25.05, 128KiB: 26.28, 256KiB: 27.05,
             512KiB: 28.24, 1MiB: 27.87, 2MiB: 27.76, 4MiB: 38.62, 8MiB: 47.3, 16MiB: 67.25,
             32MiB: 109.19, 64MiB: 194.91, 128MiB: 349.92, 256MiB: 658.88, 512MiB: 1270.13,
             1GiB: 2459.19, 2GiB: 4831.51, 4GiB: 9435.48, 8GiB: 18753.6}
  - benchmark: nccl_reduce_scatter
    nodes: 1
    per_node: 4
    use: fit
    points: {64: 21.57, 128: 21.44, 256: 21.37, 512: 21.36, 1KiB: 21.36, 2KiB: 21.32, 4KiB: 21.46,
             8KiB: 21.69, 16KiB: 23.26, 32KiB: 21.94, 64KiB: 22.98, 128KiB: 23.96, 256KiB: 24.97,
             512KiB: 25.95, 1MiB: 25.83, 2MiB: 25.69, 4MiB: 35.72, 8MiB: 42.74, 16MiB: 62.56,
             32MiB: 105.94, 64MiB: 189.89, 128MiB: 346.83, 256MiB: 662.6, 512MiB: 1274.53,
             1GiB: 2446.11, 2GiB: 4782.16, 4GiB: 9411.22, 8GiB: 18360.3}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 2
    use: fit
    points: {256MiB: 893.63, 512MiB: 1710.6, 1GiB: 3277.81, 2GiB: 6354.91, 4GiB: 12484.0,
             8GiB: 24730.0}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 6
    use: fit
    points: {256MiB: 1112.19, 512MiB: 2164.96, 1GiB: 4219.3, 2GiB: 8280.81, 4GiB: 16313.4,
             8GiB: 32326.5}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 2
    use: predict
    set: {NCCL_ALGO: Ring}
    points: {256MiB: 892.85, 512MiB: 1710.09, 1GiB: 3291.93, 2GiB: 6352.7, 4GiB: 12451.8,
             8GiB: 24713.4}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_ALGO: Ring}
    points: {256MiB: 1186.34, 512MiB: 2320.28, 1GiB: 4557.01, 2GiB: 8937.88, 4GiB: 17737.0,
             8GiB: 35308.1}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 6
    use: predict
    set: {NCCL_ALGO: Ring}
    points: {256MiB: 1303.96, 512MiB: 2539.22, 1GiB: 4987.58, 2GiB: 9887.62, 4GiB: 19594.2,
             8GiB: 39015.0}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 2
    use: predict
    set: {NCCL_ALGO: NVLS}
    points: {256MiB: 1346.49, 512MiB: 2640.03, 1GiB: 5222.92, 2GiB: 10399.8, 4GiB: 20751.3,
             8GiB: 41508.1}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_ALGO: NVLS}
    points: {256MiB: 1121.71, 512MiB: 2205.56, 1GiB: 4333.74, 2GiB: 8601.96, 4GiB: 17115.1,
             8GiB: 34229.8}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 6
    use: predict
    set: {NCCL_ALGO: NVLS}
    points: {256MiB: 1112.43, 512MiB: 2164.02, 1GiB: 4217.42, 2GiB: 8275.94, 4GiB: 16313.2,
             8GiB: 32315.6}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_ALGO: Tree}
    points: {256MiB: 1706.78, 1GiB: 6433.99, 8GiB: 49674.6}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_PROTO: LL}
    points: {256MiB: 2741.05}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_PROTO: LL128}
    points: {256MiB: 1288.51}
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 4
    use: predict
    set: {NCCL_PROTO: Simple}
    points: {256MiB: 1181.52}
