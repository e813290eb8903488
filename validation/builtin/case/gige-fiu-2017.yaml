format: 1
description: TCP on Gigabit Ethernet with MPICH; predicts other IMB tests on two nodes
about: >-
  IMB 2018, started by Hydra on a pair of hosts with 16 cores each. The plateau of 117 MB/s points
  to TCP on Gigabit Ethernet. The MPI library and the slot are assumptions.
source: >-
  github.com/jebtang/RDMA-Experiment (commit 21a12bc6, INFINIBAND/BENCHMARK_RESULTS), no licence
  stated
tolerance: {fit: 4%, load: 6%, collective: 23%}
platform:
  nodes: {count: 2, sockets: 2, cores_per_socket: 8, bus: pcie2-x8}
  network: {transport: tcp, link: 1Gb/s, topology: {kind: switch}}
  mpi: {library: mpich-3}
measurements:
  - benchmark: imb_pingpong
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 35.21, 2: 34.78, 4: 34.78, 8: 34.77, 16: 34.45, 32: 35.42, 64: 36.57, 128: 39.15,
             256: 43.21, 512: 50.29, 1KiB: 65.04, 2KiB: 122.66, 4KiB: 122.93, 8KiB: 165.76,
             16KiB: 219.11, 32KiB: 372.63, 64KiB: 655.74, 128KiB: 1294.34, 256KiB: 2417.94,
             512KiB: 4690.99, 1MiB: 9167.36, 2MiB: 18097.75, 4MiB: 35947.13}
  - benchmark: imb_pingping
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 34.71, 2: 34.75, 4: 34.61, 8: 34.91, 16: 35.06, 32: 36.26, 64: 37.3, 128: 43.89,
             256: 46.14, 512: 70.49, 1KiB: 83.01, 2KiB: 131.53, 4KiB: 137.38, 8KiB: 167.31,
             16KiB: 234.56, 32KiB: 389.43, 64KiB: 673.93, 128KiB: 1468.61, 256KiB: 2688.3,
             512KiB: 5127.58, 1MiB: 9987.71, 2MiB: 19701.6, 4MiB: 39113.9}
  - benchmark: imb_sendrecv
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 34.7, 2: 34.71, 4: 34.72, 8: 35.32, 16: 35.36, 32: 36.34, 64: 37.52, 128: 42.39,
             256: 46.94, 512: 68.14, 1KiB: 83.04, 2KiB: 130.5, 4KiB: 137.23, 8KiB: 167.55,
             16KiB: 237.7, 32KiB: 355.64, 64KiB: 672.72, 128KiB: 1469.95, 256KiB: 2689.11,
             512KiB: 5136.02, 1MiB: 10019.48, 2MiB: 19730.56, 4MiB: 39087.87}
  - benchmark: imb_exchange
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 59.11, 2: 58.43, 4: 62.08, 8: 61.57, 16: 66.29, 32: 69.07, 64: 76.12, 128: 88.89,
             256: 112.24, 512: 122.5, 1KiB: 143.57, 2KiB: 176.48, 4KiB: 201.3, 8KiB: 260.86,
             16KiB: 407.11, 32KiB: 669.65, 64KiB: 1311.58, 128KiB: 2864.52, 256KiB: 5321.58,
             512KiB: 10181.66, 1MiB: 19911.53, 2MiB: 39235.1, 4MiB: 77758.91}
  - benchmark: imb_allreduce
    nodes: 2
    per_node: 1
    use: predict
    points: {4: 37.37, 8: 52.31, 16: 41.4, 32: 41.58, 64: 55.94, 128: 53.23, 256: 47.5, 512: 51.48,
             1KiB: 83.58, 2KiB: 115.7, 4KiB: 251.94, 8KiB: 273.93, 16KiB: 327.63, 32KiB: 470.03,
             64KiB: 761.28, 128KiB: 1351.05, 256KiB: 3037.18, 512KiB: 5481.68, 1MiB: 10359.14,
             2MiB: 20231.09, 4MiB: 39969.64}
  - benchmark: imb_allgather
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 46.13, 2: 53.63, 4: 38.78, 8: 52.11, 16: 44.78, 32: 54.01, 64: 43.72, 128: 51.5,
             256: 47.4, 512: 51.18, 1KiB: 82.86, 2KiB: 115.75, 4KiB: 123.0, 8KiB: 164.7,
             16KiB: 239.69, 32KiB: 381.92, 64KiB: 677.15, 128KiB: 1508.09, 256KiB: 2764.9,
             512KiB: 5199.39, 1MiB: 10041.0, 2MiB: 19830.25, 4MiB: 39309.57}
  - benchmark: imb_alltoall
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 44.21, 2: 49.33, 4: 48.87, 8: 53.08, 16: 53.12, 32: 54.13, 64: 44.51, 128: 53.86,
             256: 47.5, 512: 51.55, 1KiB: 78.62, 2KiB: 113.26, 4KiB: 127.62, 8KiB: 168.81,
             16KiB: 239.82, 32KiB: 378.35, 64KiB: 691.69, 128KiB: 1491.01, 256KiB: 2758.85,
             512KiB: 5255.71, 1MiB: 10244.07, 2MiB: 19788.99, 4MiB: 39267.73}
  - benchmark: imb_bcast
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 53.49, 2: 53.82, 4: 53.58, 8: 53.9, 16: 53.17, 32: 56.46, 64: 57.69, 128: 60.59,
             256: 64.27, 512: 77.29, 1KiB: 86.4, 2KiB: 126.14, 4KiB: 134.4, 8KiB: 209.75,
             16KiB: 272.09, 32KiB: 427.44, 64KiB: 733.18, 128KiB: 1377.88, 256KiB: 2526.74,
             512KiB: 4728.1, 1MiB: 9170.86, 2MiB: 18093.24, 4MiB: 35962.56}
