format: 1
description: Slingshot 10 with Cray MPICH 8; predicts rings and collectives on up to 2,048 ranks
about: >-
  The first four cabinets of ARCHER2 at EPCC, with Cray MPICH 8.0.15 and 8.0.16 and IMB 2019.6. The
  cards are believed to be ConnectX-5, and the slot is assumed. One switch replaces the dragonfly:
  the jobs on 2 x 1 and 4 x 128 did share one, 8 bytes took 2.90 us across two, and the other jobs'
  places are unknown. The ping-pongs' cores were recorded. Full nodes were bound in rank order, as
  the runs' names say or, for those on one switch, as their figures suggest. A repeated point is a
  median, and is dropped if its repeats are over 30% apart.
source: >-
  Andy Turner of EPCC, in github.com/hpc-uk/archer-benchmarks (commit f644ea4b,
  synth/IMB/results/ARCHER2_CrayMPICH8015_pingpong, ARCHER2_CrayMPICH8015_pinning and
  ARCHER2_CrayMPICH8016_nodeplacement), GPL-3.0; only figures are taken
tolerance: {fit: 14%, load: 66%, collective: 109%}
platform:
  nodes: {count: 16, sockets: 2, cores_per_socket: 64, processor: epyc-7742, bus: pcie4-x16}
  network: {transport: slingshot, link: 100Gb/s, adapters: 2, topology: {kind: switch}}
  mpi: {library: cray-mpich-8}
measurements:
  - benchmark: imb_pingpong  # one cache, 6 runs
    nodes: 1
    per_node: 2
    use: fit
    points: {1: 0.315, 8: 0.34, 32: 0.315, 64: 0.31, 128: 0.315, 256: 0.325, 512: 0.335, 1KiB: 0.36,
             2KiB: 0.42, 4KiB: 0.51, 8KiB: 0.59, 16KiB: 0.89, 32KiB: 1.27, 64KiB: 1.88,
             128KiB: 3.09, 256KiB: 6.69, 1MiB: 26.34, 4MiB: 193.34}
  - benchmark: imb_pingpong  # one memory domain
    nodes: 1
    per_node: 2
    cores: [0, 8]
    use: fit
    points: {1: 0.76, 8: 0.74, 32: 0.64, 64: 0.64, 128: 0.62, 256: 0.63, 512: 0.67, 1KiB: 0.72,
             2KiB: 0.85, 4KiB: 1.39, 8KiB: 1.37, 16KiB: 1.86, 32KiB: 2.39, 64KiB: 2.59,
             128KiB: 3.96, 256KiB: 8.08, 1MiB: 27.92, 4MiB: 106.2}
  - benchmark: imb_pingpong  # one socket
    nodes: 1
    per_node: 2
    cores: [0, 16]
    use: fit
    points: {1: 0.8, 8: 0.76, 32: 0.68, 64: 0.68, 128: 0.64, 256: 0.68, 512: 0.69, 1KiB: 0.75,
             2KiB: 0.89, 4KiB: 1.46, 8KiB: 1.41, 16KiB: 1.91, 32KiB: 2.48, 64KiB: 2.72,
             128KiB: 4.06, 256KiB: 8.12, 1MiB: 27.6, 4MiB: 108.18}
  - benchmark: imb_pingpong  # cores 0 and 64
    nodes: 1
    per_node: 2
    map_by: socket
    use: fit
    points: {1: 1.27, 8: 1.27, 32: 1.11, 64: 1.1, 128: 1.04, 256: 1.09, 512: 1.18, 1KiB: 1.21,
             2KiB: 1.48, 4KiB: 2.54, 8KiB: 2.29, 16KiB: 3.1, 32KiB: 3.75, 64KiB: 3.5, 128KiB: 5.05,
             256KiB: 9.33, 1MiB: 27.98, 4MiB: 108.4}
  - benchmark: imb_pingpong  # one switch, 5 runs
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 1.88, 2: 1.86, 4: 1.87, 8: 1.86, 16: 1.88, 32: 1.89, 64: 1.91, 128: 1.95, 256: 2.57,
             512: 2.68, 1KiB: 2.89, 2KiB: 3.27, 4KiB: 4.09, 8KiB: 4.98, 16KiB: 7.12, 32KiB: 9.32,
             64KiB: 12.75, 128KiB: 19.42, 256KiB: 33.06, 512KiB: 60.22, 1MiB: 102.21, 2MiB: 187.41,
             4MiB: 361.04}
  - benchmark: imb_sendrecv
    nodes: 1
    per_node: 128
    use: predict
    points: {4KiB: 2.54, 16KiB: 5.69, 64KiB: 8.33, 256KiB: 26.72, 1MiB: 151.43, 4MiB: 4924.65}
  - benchmark: imb_sendrecv
    nodes: 2
    per_node: 128
    use: predict
    points: {4KiB: 2.67, 16KiB: 9.25, 64KiB: 14.85, 256KiB: 34.75, 1MiB: 155.1, 4MiB: 4955.39}
  - benchmark: imb_sendrecv  # one switch, 5 runs
    nodes: 4
    per_node: 128
    use: predict
    points: {4KiB: 2.68, 16KiB: 7.57, 64KiB: 13.15, 256KiB: 33.17, 1MiB: 149.76, 4MiB: 4968.83}
  - benchmark: imb_sendrecv
    nodes: 16
    per_node: 128
    use: predict
    points: {4KiB: 2.76, 16KiB: 7.61, 64KiB: 13.14, 256KiB: 33.48, 1MiB: 158.78, 4MiB: 4969.33}
  - benchmark: imb_allreduce
    nodes: 1
    per_node: 128
    use: predict
    points: {4: 4.27, 16: 4.25, 64: 5.33, 256: 10.05, 1KiB: 14.11, 4KiB: 32.19, 16KiB: 59.84,
             64KiB: 137.16, 256KiB: 458.11, 1MiB: 1095.95, 4MiB: 9349.23}
  - benchmark: imb_allreduce
    nodes: 2
    per_node: 128
    use: predict
    points: {4: 7.72, 16: 8.25, 64: 9.74, 256: 15.61, 1KiB: 20.87, 4KiB: 43.86, 16KiB: 80.12,
             64KiB: 171.36, 256KiB: 550.57, 1MiB: 1210.18, 4MiB: 9577.2}
  - benchmark: imb_allreduce  # one switch, 5 runs
    nodes: 4
    per_node: 128
    use: predict
    points: {4: 8.85, 16: 9.1, 64: 10.2, 256: 15.97, 1KiB: 23.72, 4KiB: 48.44, 16KiB: 85.15,
             64KiB: 189.84, 256KiB: 593.39, 1MiB: 1215.26, 4MiB: 10024.5}
  - benchmark: imb_allreduce
    nodes: 8
    per_node: 128
    use: predict
    points: {4: 14.08, 16: 15.71, 64: 15.23, 256: 21.85, 1KiB: 34.01, 4KiB: 59.85, 16KiB: 100.65,
             64KiB: 210.8, 256KiB: 650.8, 1MiB: 1267.04, 4MiB: 10085.54}
  - benchmark: imb_allreduce
    nodes: 16
    per_node: 128
    use: predict
    points: {4: 17.02, 16: 17.41, 64: 17.34, 256: 23.93, 1KiB: 37.51, 4KiB: 68.14, 16KiB: 107.6,
             64KiB: 228.35, 256KiB: 704.82, 1MiB: 1531.05, 4MiB: 10264.75}
  - benchmark: imb_allgather
    nodes: 1
    per_node: 128
    use: predict
    points: {4: 13.06, 16: 16.02, 64: 28.63, 256: 53.47, 1KiB: 130.5, 4KiB: 294.94, 16KiB: 1350.61,
             64KiB: 8149.54}
  - benchmark: imb_allgather
    nodes: 2
    per_node: 128
    use: predict
    points: {4: 23.83, 16: 30.2, 64: 60.55, 256: 121.9, 1KiB: 365.22, 4KiB: 620.46, 16KiB: 3234.35,
             64KiB: 18002.68}
  - benchmark: imb_allgather  # one switch, 5 runs
    nodes: 4
    per_node: 128
    use: predict
    points: {4: 27.76, 16: 45.6, 64: 89.51, 256: 268.49, 1KiB: 619.96, 4KiB: 1250.25,
             16KiB: 8919.77, 64KiB: 36174.4}
  - benchmark: imb_allgather
    nodes: 8
    per_node: 128
    use: predict
    points: {4: 46.87, 16: 79.71, 64: 202.22, 256: 609.8, 1KiB: 1255.72, 4KiB: 6802.9,
             16KiB: 17857.14, 64KiB: 72084.81}
  - benchmark: imb_alltoall
    nodes: 1
    per_node: 128
    use: predict
    points: {4: 26.82, 16: 32.47, 64: 68.37, 256: 261.94, 1KiB: 271.57, 4KiB: 1023.99,
             16KiB: 1254.93, 64KiB: 11717.06}
  - benchmark: imb_alltoall
    nodes: 2
    per_node: 128
    use: predict
    points: {4: 70.77, 16: 84.9, 64: 190.29, 256: 678.87, 1KiB: 1107.19, 4KiB: 3044.42,
             16KiB: 11955.92, 64KiB: 47062.71}
  - benchmark: imb_alltoall  # one switch, 5 runs
    nodes: 4
    per_node: 128
    use: predict
    points: {4: 135.24, 16: 179.98, 64: 431.48, 256: 1801.07, 1KiB: 3335.79, 4KiB: 8813.14,
             16KiB: 35009.66, 64KiB: 141000.95}
