format: 1
description: EDR InfiniBand with Open MPI 4.1; predicts collectives and forced algorithms on two full nodes
about: >-
  Two THIN nodes of ORFEO in Trieste, with the card on socket 0. Students ran OSU 7.3 and 7.5 under
  Open MPI 4.1.5 and 4.1.6 in 2024 and 2025; only the ping-pong between nodes dates from 2021 and
  4.1.1. The placements come from their job scripts. Inferred are UCX, which only some scripts name,
  EDR, from the peak rate, and the allreduce's 12 ranks a node, from the slots that it requested.
  One switch is assumed. No forced algorithm had a segment size. The two allreduces are filed as
  Reduce, though their jobs ran osu_allreduce. A repeated point is a median, and is dropped if its
  repeats are over 30% apart.
source: >-
  github.com/mzampar/High_Performance_Computing_2023 (commit d15d5809),
  giuliofantuzzi/HPC_FinalProject (5d26aa51), debarshibanerjee/Foundations_of_HPC_2021 (08b22916),
  3sara/HPC_Final (bcd0a5d9) and Gabrynho/HPC_Final (16e90176), each measured by its owner, no
  licence stated; only figures are taken
tolerance: {fit: 5%, collective: 55%, forced: 38%}
platform:
  nodes: {count: 2, sockets: 2, cores_per_socket: 12, processor: xeon-gold-6126, bus: pcie3-x16}
  network: {transport: infiniband, link: edr-4x, topology: {kind: switch}}
  mpi: {library: openmpi-4.1-ucx}
measurements:
  - benchmark: osu_latency  # mzampar: 132 pairs of cores
    nodes: 1
    per_node: 2
    use: fit
    points: {1: 0.2, 2: 0.19, 4: 0.19, 8: 0.19, 16: 0.19, 32: 0.23, 64: 0.23, 128: 0.33, 256: 0.37,
             512: 0.43, 1KiB: 0.54, 2KiB: 0.75, 4KiB: 1.2, 8KiB: 2.03, 16KiB: 3.15, 32KiB: 4.97,
             64KiB: 8.39, 128KiB: 14.99, 256KiB: 17.35, 512KiB: 32.59, 1MiB: 67.91}
  - benchmark: osu_latency  # mzampar: 144 pairs of cores
    nodes: 1
    per_node: 2
    map_by: socket
    use: fit
    points: {1: 0.44, 2: 0.43, 4: 0.42, 8: 0.41, 16: 0.41, 32: 0.56, 64: 0.55, 128: 0.96, 256: 1.05,
             512: 1.25, 1KiB: 1.46, 2KiB: 1.99, 4KiB: 2.78, 8KiB: 4.34, 16KiB: 7.09, 32KiB: 12.09,
             64KiB: 22.0, 128KiB: 41.73, 256KiB: 18.16, 512KiB: 33.38, 1MiB: 69.34}
  - benchmark: imb_pingpong  # debarshibanerjee, 10 runs
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 0.985, 2: 0.995, 4: 0.99, 8: 0.985, 16: 0.99, 32: 1.0, 64: 1.14, 128: 1.18,
             256: 1.41, 512: 1.48, 1KiB: 1.64, 2KiB: 2.3, 4KiB: 3.17, 8KiB: 4.44, 16KiB: 6.25,
             32KiB: 8.41, 64KiB: 12.26, 128KiB: 18.5, 256KiB: 31.96, 512KiB: 54.26, 1MiB: 96.92,
             2MiB: 185.42, 4MiB: 352.28}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 1
    use: predict
    points: {4: 1.02, 16: 1.01, 64: 1.27, 256: 1.24, 1KiB: 1.39, 4KiB: 3.14, 16KiB: 5.53,
             64KiB: 11.95, 256KiB: 30.06, 1MiB: 94.86}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 1
    per_node: 12
    use: predict
    points: {4: 0.74, 16: 0.93, 64: 0.86, 256: 1.38, 1KiB: 1.83, 4KiB: 3.81, 16KiB: 12.55,
             64KiB: 42.53, 256KiB: 154.0, 1MiB: 612.68}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 1.76, 16: 1.75, 64: 2.06, 256: 3.31, 1KiB: 4.23, 4KiB: 7.36, 16KiB: 24.2,
             64KiB: 82.47, 256KiB: 308.57, 1MiB: 850.32}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 24
    use: predict
    points: {4: 3.08, 16: 3.06, 64: 3.48, 256: 4.58, 1KiB: 5.68, 4KiB: 10.54, 16KiB: 21.58,
             64KiB: 61.42, 256KiB: 261.76, 1MiB: 919.22}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 24
    map_by: socket
    use: predict
    points: {4: 2.81, 16: 2.79, 64: 3.42, 256: 4.45, 1KiB: 5.58, 4KiB: 9.62, 16KiB: 25.76,
             64KiB: 78.91, 256KiB: 329.24, 1MiB: 1132.98}
  - benchmark: osu_bcast  # giuliofantuzzi
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_bcast_algorithm: 1}
    points: {4: 4.97, 16: 4.92, 64: 5.68, 256: 10.95, 1KiB: 15.22, 4KiB: 28.33, 16KiB: 28.27,
             64KiB: 105.36, 256KiB: 480.47, 1MiB: 1893.51}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 1
    per_node: 24
    use: predict
    set: {coll_tuned_bcast_algorithm: 2}
    points: {4: 2.3, 16: 2.33, 64: 2.92, 256: 3.69, 1KiB: 4.82, 4KiB: 8.26, 16KiB: 27.0,
             64KiB: 71.08, 256KiB: 254.25, 1MiB: 952.38}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_bcast_algorithm: 2}
    points: {4: 4.55, 16: 4.09, 64: 4.89, 256: 5.95, 1KiB: 7.29, 4KiB: 13.53, 16KiB: 42.96,
             64KiB: 90.59, 256KiB: 292.94, 1MiB: 1132.89}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 24
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 2}
    points: {4: 5.27, 16: 4.68, 64: 6.11, 256: 9.87, 1KiB: 12.84, 4KiB: 23.43, 16KiB: 61.19,
             64KiB: 169.54, 256KiB: 572.45, 1MiB: 2166.56}
  - benchmark: osu_bcast  # giuliofantuzzi and mzampar, 2 runs
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_bcast_algorithm: 5}
    points: {4: 3.59, 16: 3.31, 64: 3.81, 256: 5.17, 1KiB: 6.58, 4KiB: 12.16, 16KiB: 35.38,
             64KiB: 106.55, 256KiB: 454.45, 1MiB: 1733.51}
  - benchmark: osu_bcast  # mzampar, 2 runs
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_bcast_algorithm: 6}
    points: {4: 3.0, 16: 3.06, 64: 3.55, 256: 4.6, 1KiB: 5.74, 4KiB: 11.05, 16KiB: 31.78,
             64KiB: 102.42, 256KiB: 412.91, 1MiB: 1564.53}
  - benchmark: osu_allreduce  # Gabrynho, 4 runs
    nodes: 1
    per_node: 12
    use: predict
    points: {4: 1.67, 16: 1.65, 64: 1.93, 256: 2.64, 1KiB: 3.52, 4KiB: 6.99, 16KiB: 17.47,
             64KiB: 45.73, 256KiB: 184.28, 1MiB: 1043.7}
  - benchmark: osu_allreduce  # Gabrynho, 4 runs
    nodes: 2
    per_node: 12
    use: predict
    points: {4: 3.17, 16: 3.13, 64: 3.71, 256: 4.66, 1KiB: 6.06, 4KiB: 14.06, 16KiB: 25.27,
             64KiB: 62.39, 256KiB: 222.78, 1MiB: 1180.53}
  - benchmark: osu_scatter  # 3sara
    nodes: 1
    per_node: 24
    use: predict
    points: {4: 2.12, 16: 2.59, 64: 3.12, 256: 4.4, 1KiB: 8.24, 4KiB: 21.85, 16KiB: 41.61,
             64KiB: 88.53, 256KiB: 144.72, 1MiB: 315.63}
  - benchmark: osu_scatter  # 3sara
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_scatter_algorithm: 1}
    points: {4: 5.53, 16: 5.23, 64: 5.65, 256: 10.98, 1KiB: 15.85, 4KiB: 28.41, 16KiB: 86.37,
             64KiB: 338.52, 256KiB: 587.42, 1MiB: 3014.7}
  - benchmark: osu_scatter  # 3sara
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_scatter_algorithm: 2}
    points: {4: 2.85, 16: 3.21, 64: 3.87, 256: 5.91, 1KiB: 11.22, 4KiB: 24.83, 16KiB: 81.12,
             64KiB: 292.14, 256KiB: 1446.83, 1MiB: 8193.61}
  - benchmark: osu_scatter  # 3sara
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_scatter_algorithm: 3}
    points: {4: 5.08, 16: 5.06, 64: 5.41, 256: 11.0, 1KiB: 15.85, 4KiB: 27.38, 16KiB: 26.82,
             64KiB: 82.97, 256KiB: 341.85, 1MiB: 1270.38}
  - benchmark: osu_barrier  # giuliofantuzzi
    nodes: 1
    per_node: 24
    use: predict
    points: {0: 3.29}
  - benchmark: osu_barrier  # giuliofantuzzi
    nodes: 2
    per_node: 24
    use: predict
    points: {0: 5.8}
  - benchmark: osu_barrier  # giuliofantuzzi
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_barrier_algorithm: 1}
    points: {0: 8.47}
  - benchmark: osu_barrier  # giuliofantuzzi
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_barrier_algorithm: 2}
    points: {0: 43.72}
  - benchmark: osu_barrier  # giuliofantuzzi
    nodes: 2
    per_node: 24
    use: predict
    set: {coll_tuned_barrier_algorithm: 4}
    points: {0: 4.92}
