format: 1
description: Eight B200 and eight NDR adapters a node; predicts five collectives on two nodes
about: >-
  One process drove each node's eight GPUs, and was not bound. Its two-node collectives jump about
  below 256 MiB, for a reason that the logs do not give. The slots, the core count and a single
  switch are assumptions.
source: >-
  MIT ORCD, in github.com/mit-orcd/orcd-benchmarks (commit bca7147f), with no stated licence
tolerance: {fit: 35%, collective: 170%}
platform:
  nodes: {count: 2, sockets: 2, cores_per_socket: 56, bus: pcie5-x16, gpus: {count: 8, model: b200}}
  network: {transport: infiniband, link: ndr-4x, adapter: connectx7, adapters: 8, topology: {kind: switch}}
  nccl: {version: '2.29'}
measurements:
  - benchmark: nccl_allreduce
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 44.92, 4MiB: 58.42, 16MiB: 110.0, 64MiB: 278.6, 256MiB: 710.5, 1GiB: 2578.8,
             4GiB: 9011.3, 16GiB: 35735.0}
  - benchmark: nccl_allgather
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 48.5, 4MiB: 46.46, 16MiB: 106.0, 64MiB: 141.5, 256MiB: 405.9, 1GiB: 1520.2,
             4GiB: 5738.9, 16GiB: 22446.0}
  - benchmark: nccl_reduce_scatter
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 43.84, 4MiB: 43.18, 16MiB: 102.4, 64MiB: 141.4, 256MiB: 400.8, 1GiB: 1468.3,
             4GiB: 5526.0, 16GiB: 21595.0}
  - benchmark: nccl_alltoall
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 57.33, 4MiB: 63.18, 16MiB: 70.07, 64MiB: 140.4, 256MiB: 445.9, 1GiB: 1553.9,
             4GiB: 5808.8, 16GiB: 22749.0}
  - benchmark: nccl_bcast
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 38.85, 4MiB: 43.23, 16MiB: 55.58, 64MiB: 135.1, 256MiB: 438.7, 1GiB: 1643.8,
             4GiB: 6432.3, 16GiB: 25268.0}
  - benchmark: nccl_sendrecv
    nodes: 1
    per_node: 8
    use: fit
    points: {1MiB: 34.61, 4MiB: 68.21, 16MiB: 217.7, 64MiB: 796.9, 256MiB: 813.9, 1GiB: 1687.5,
             4GiB: 6595.6, 16GiB: 26206.0}
  - benchmark: nccl_sendrecv
    nodes: 2
    per_node: 8
    use: fit
    points: {1MiB: 50.42, 4MiB: 101.9, 16MiB: 355.9, 64MiB: 1390.7, 256MiB: 5545.1, 1GiB: 22081.0,
             4GiB: 88205.0, 16GiB: 352414.0}
  - benchmark: nccl_allreduce
    nodes: 2
    per_node: 8
    use: predict
    points: {1MiB: 183.4, 4MiB: 902.1, 16MiB: 850.6, 64MiB: 1696.2, 256MiB: 3339.5, 1GiB: 10415.0,
             4GiB: 31682.0, 16GiB: 121936.0}
  - benchmark: nccl_allgather
    nodes: 2
    per_node: 8
    use: predict
    points: {1MiB: 261.7, 4MiB: 326.2, 16MiB: 358.7, 64MiB: 806.7, 256MiB: 1010.2, 1GiB: 2878.5,
             4GiB: 10982.0, 16GiB: 43419.0}
  - benchmark: nccl_reduce_scatter
    nodes: 2
    per_node: 8
    use: predict
    points: {1MiB: 265.9, 4MiB: 336.6, 16MiB: 412.2, 64MiB: 915.8, 256MiB: 1102.1, 1GiB: 2798.3,
             4GiB: 10740.0, 16GiB: 42368.0}
  - benchmark: nccl_alltoall
    nodes: 2
    per_node: 8
    use: predict
    points: {1MiB: 285.3, 4MiB: 439.4, 16MiB: 827.1, 64MiB: 1808.9, 256MiB: 6245.7, 1GiB: 20410.0,
             4GiB: 73825.0, 16GiB: 290607.0}
  - benchmark: nccl_bcast
    nodes: 2
    per_node: 8
    use: predict
    points: {1MiB: 222.0, 4MiB: 162.4, 16MiB: 226.6, 64MiB: 416.4, 256MiB: 1174.5, 1GiB: 3461.6,
             4GiB: 12409.0, 16GiB: 48415.0}
