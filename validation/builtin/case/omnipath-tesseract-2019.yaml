format: 1
description: Omni-Path with Intel MPI 2018, fitted within a node only; predicts up to 32 full nodes
about: >-
  DiRAC's Tesseract at EPCC, with Intel MPI 2018.1 and IMB 2019.3. The ping-pong, a median of six,
  stayed within a node, so the network is the catalogue's; the rest were run once. One switch
  replaces a hypercube in which the jobs' places are unknown. The alltoall on two nodes points to
  one 100 Gb/s card. PSM2, the slot and pinning to neighbouring cores are assumed. A repeated point
  is a median, and is dropped if its repeats are over 30% apart.
source: >-
  Andy Turner of EPCC, in github.com/hpc-uk/archer-benchmarks (commit f644ea4b,
  synth/IMB/results/Tesseract_IMPI181), GPL-3.0; only figures are taken
tolerance: {fit: 5%, load: 52%, collective: 57%}
platform:
  nodes: {count: 32, sockets: 2, cores_per_socket: 12, processor: xeon-silver-4116, bus: pcie3-x16}
  network: {transport: omni-path, link: 100Gb/s, adapters: 1, topology: {kind: switch}}
  mpi: {library: intel-mpi-2018}
measurements:
  - benchmark: imb_pingpong  # 6 runs
    nodes: 1
    per_node: 2
    use: fit
    points: {1: 0.51, 2: 0.56, 4: 0.56, 8: 0.56, 16: 0.565, 32: 0.57, 64: 0.63, 128: 0.65,
             256: 0.69, 512: 0.78, 1KiB: 0.935, 2KiB: 1.14, 4KiB: 1.65, 8KiB: 2.58, 16KiB: 4.31,
             32KiB: 7.89, 64KiB: 5.98, 128KiB: 9.31, 256KiB: 17.12, 512KiB: 36.53, 1MiB: 123.06,
             2MiB: 322.45, 4MiB: 687.96}
  - benchmark: imb_sendrecv
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 1.02, 16: 1.01, 64: 1.28, 256: 1.39, 1KiB: 1.9, 4KiB: 3.16, 16KiB: 6.01,
             64KiB: 13.08, 256KiB: 42.05, 1MiB: 275.2, 4MiB: 2278.9}
  - benchmark: imb_sendrecv
    nodes: 2
    per_node: 24
    use: predict
    points: {4: 0.99, 16: 1.32, 64: 1.3, 256: 3.36, 1KiB: 3.76, 4KiB: 5.17, 16KiB: 16.37,
             64KiB: 20.79, 256KiB: 47.8, 1MiB: 293.98, 4MiB: 2298.4}
  - benchmark: imb_sendrecv
    nodes: 8
    per_node: 24
    use: predict
    points: {4: 1.08, 16: 1.3, 64: 1.32, 256: 3.4, 1KiB: 3.9, 4KiB: 6.38, 16KiB: 15.61, 64KiB: 20.4,
             256KiB: 47.61, 1MiB: 285.35, 4MiB: 2333.4}
  - benchmark: imb_sendrecv
    nodes: 32
    per_node: 24
    use: predict
    points: {4: 1.22, 16: 1.29, 64: 1.39, 256: 3.81, 1KiB: 4.32, 4KiB: 7.08, 16KiB: 20.55,
             64KiB: 25.2, 256KiB: 53.91, 1MiB: 297.43, 4MiB: 2332.0}
  - benchmark: imb_allgather
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 5.85, 16: 6.28, 64: 5.59, 256: 8.44, 1KiB: 20.69, 4KiB: 55.33, 16KiB: 129.91,
             64KiB: 711.1, 256KiB: 3343.28}
  - benchmark: imb_allgather
    nodes: 2
    per_node: 24
    use: predict
    points: {4: 10.7, 16: 11.88, 64: 13.28, 256: 46.3, 1KiB: 96.42, 4KiB: 213.34, 16KiB: 725.06,
             64KiB: 1756.26, 256KiB: 6548.22}
  - benchmark: imb_allgather
    nodes: 4
    per_node: 24
    use: predict
    points: {4: 14.36, 16: 18.55, 64: 31.98, 256: 75.25, 1KiB: 170.62, 4KiB: 430.45, 16KiB: 1263.69,
             64KiB: 3639.68, 256KiB: 13467.86}
  - benchmark: imb_allgather
    nodes: 8
    per_node: 24
    use: predict
    points: {4: 18.01, 16: 21.82, 64: 65.31, 256: 124.46, 1KiB: 319.04, 4KiB: 924.83,
             16KiB: 2829.59, 64KiB: 7842.68, 256KiB: 27049.78}
  - benchmark: imb_allgather
    nodes: 16
    per_node: 24
    use: predict
    points: {4: 22.29, 16: 29.96, 64: 109.34, 256: 210.19, 1KiB: 595.19, 4KiB: 1996.13,
             16KiB: 6123.03}
  - benchmark: imb_allgather
    nodes: 32
    per_node: 24
    use: predict
    points: {4: 30.23, 16: 59.4, 64: 199.38, 256: 391.59, 1KiB: 1137.82, 4KiB: 4622.0,
             16KiB: 13323.09}
  - benchmark: imb_alltoall
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 10.36, 16: 10.11, 64: 12.12, 256: 16.62, 1KiB: 34.35, 4KiB: 71.46, 16KiB: 224.18,
             64KiB: 584.51, 256KiB: 2978.66}
  - benchmark: imb_alltoall
    nodes: 2
    per_node: 24
    use: predict
    points: {4: 22.63, 16: 24.38, 64: 26.8, 256: 54.47, 1KiB: 102.11, 4KiB: 349.49, 16KiB: 1019.88,
             64KiB: 3336.75, 256KiB: 14868.38}
  - benchmark: imb_alltoall
    nodes: 4
    per_node: 24
    use: predict
    points: {4: 30.28, 16: 41.6, 64: 44.9, 256: 124.03, 1KiB: 277.34, 4KiB: 973.38, 16KiB: 6928.73,
             64KiB: 10019.74, 256KiB: 39548.56}
  - benchmark: imb_alltoall
    nodes: 8
    per_node: 24
    use: predict
    points: {4: 42.63, 16: 60.29, 64: 95.39, 256: 265.85, 1KiB: 632.62, 4KiB: 2260.85,
             16KiB: 6530.23, 64KiB: 24326.24, 256KiB: 101528.8}
  - benchmark: imb_alltoall
    nodes: 16
    per_node: 24
    use: predict
    points: {4: 87.34, 16: 104.29, 64: 212.0, 256: 703.3, 1KiB: 1358.23, 4KiB: 4879.81,
             16KiB: 15752.75}
  - benchmark: imb_alltoallv
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 16.56, 16: 16.52, 64: 16.73, 256: 18.57, 1KiB: 34.61, 4KiB: 71.93, 16KiB: 234.5,
             64KiB: 596.92, 256KiB: 3133.37}
  - benchmark: imb_alltoallv
    nodes: 2
    per_node: 24
    use: predict
    points: {4: 33.61, 16: 41.83, 64: 41.66, 256: 52.65, 1KiB: 102.78, 4KiB: 350.6, 16KiB: 1002.91,
             64KiB: 3284.01, 256KiB: 14548.46}
  - benchmark: imb_alltoallv
    nodes: 4
    per_node: 24
    use: predict
    points: {4: 83.03, 16: 98.38, 64: 105.34, 256: 122.49, 1KiB: 278.51, 4KiB: 974.07,
             16KiB: 2734.0, 64KiB: 10002.63, 256KiB: 40829.74}
