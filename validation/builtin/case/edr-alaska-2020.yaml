format: 1
description: EDR InfiniBand with UCX; predicts 32 pairs, 64-rank collectives and 25 Gb/s RoCE
about: >-
  Nodes have two Xeon E5-2683 v4 and a ConnectX-4, and run Open MPI 4.0.3 with UCX. They also have
  25 Gb/s RoCE, over which the entries with `set` were run. The slot is an assumption, and the
  output does not show how ranks were bound.
source: >-
  StackHPC, in github.com/stackhpc/hpc-tests (commit f735aa2f, output/alaska), Apache-2.0
tolerance: {fit: 4%, load: 15%, collective: 71%, what-if: 56%}
platform:
  nodes: {count: 16, sockets: 2, cores_per_socket: 16, bus: pcie3-x16}
  network: {transport: infiniband, link: edr-4x, adapter: connectx4, topology: {kind: switch}}
  mpi: {library: openmpi-4.0-ucx}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 1.02, 2: 1.02, 4: 1.02, 8: 1.02, 16: 1.03, 32: 1.1, 64: 1.15, 128: 1.22, 256: 1.69,
             512: 1.81, 1KiB: 2.04, 2KiB: 2.39, 4KiB: 3.17, 8KiB: 4.43, 16KiB: 6.09, 32KiB: 8.01,
             64KiB: 11.25, 128KiB: 17.42, 256KiB: 25.99, 512KiB: 47.78, 1MiB: 91.87, 2MiB: 178.97,
             4MiB: 351.21}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 7.53, 2: 15.07, 4: 30.17, 8: 60.44, 16: 120.93, 32: 236.16, 64: 463.83, 128: 883.61,
             256: 1344.75, 512: 2272.33, 1KiB: 3644.06, 2KiB: 7309.2, 4KiB: 9660.55, 8KiB: 10929.13,
             16KiB: 11481.34, 32KiB: 11684.79, 64KiB: 11925.27, 128KiB: 12055.02, 256KiB: 12122.59,
             512KiB: 12158.47, 1MiB: 12171.87, 2MiB: 12160.47, 4MiB: 12164.86}
  - benchmark: osu_bibw
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 9.84, 2: 17.85, 4: 34.27, 8: 72.01, 16: 140.31, 32: 255.53, 64: 507.11,
             128: 1006.61, 256: 709.57, 512: 1323.75, 1KiB: 4561.27, 2KiB: 8168.58, 4KiB: 13489.13,
             8KiB: 17613.69, 16KiB: 18705.82, 32KiB: 19128.9, 64KiB: 19986.61, 128KiB: 20458.5,
             256KiB: 20579.3, 512KiB: 20745.51, 1MiB: 20930.11, 2MiB: 20900.17, 4MiB: 20799.1}
  - benchmark: imb_uniband
    nodes: 1
    per_node: 2
    use: fit
    points: {1: 9.02, 2: 18.25, 4: 36.6, 8: 72.84, 16: 145.11, 32: 271.33, 64: 571.21, 128: 633.56,
             256: 1093.26, 512: 1910.59, 1KiB: 2796.12, 2KiB: 5266.52, 4KiB: 7204.53, 8KiB: 8871.4,
             16KiB: 6302.73, 32KiB: 8420.76, 64KiB: 10151.68, 128KiB: 10086.47, 256KiB: 9321.95,
             512KiB: 9183.11, 1MiB: 9388.66, 2MiB: 9404.95, 4MiB: 9439.16}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 2
    use: predict
    points: {1: 12.24, 2: 28.73, 4: 57.94, 8: 115.65, 16: 234.38, 32: 451.72, 64: 896.67,
             128: 1701.6, 256: 2642.45, 512: 4526.94, 1KiB: 6895.34, 2KiB: 10323.88, 4KiB: 12093.47,
             8KiB: 12286.41, 16KiB: 12323.03, 32KiB: 12284.29, 64KiB: 12307.18, 128KiB: 12304.62,
             256KiB: 12317.56, 512KiB: 12055.11, 1MiB: 12392.27, 2MiB: 12392.64, 4MiB: 12392.39}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 4
    use: predict
    points: {1: 22.87, 2: 49.03, 4: 98.88, 8: 197.52, 16: 395.06, 32: 754.12, 64: 1447.09,
             128: 2760.95, 256: 4055.61, 512: 7097.5, 1KiB: 10193.12, 2KiB: 12179.6, 4KiB: 11886.51,
             8KiB: 12065.05, 16KiB: 12036.56, 32KiB: 12024.85, 64KiB: 12029.0, 128KiB: 12015.3,
             256KiB: 12007.32, 512KiB: 12002.82, 1MiB: 12074.74, 2MiB: 12074.23, 4MiB: 12074.6}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 8
    use: predict
    points: {1: 50.68, 2: 110.38, 4: 219.36, 8: 438.6, 16: 885.53, 32: 1700.36, 64: 3161.77,
             128: 5700.98, 256: 7539.86, 512: 10409.82, 1KiB: 11952.08, 2KiB: 12244.3,
             4KiB: 12222.04, 8KiB: 12304.16, 16KiB: 12343.61, 32KiB: 12329.73, 64KiB: 12323.43,
             128KiB: 12320.6, 256KiB: 12319.3, 512KiB: 12391.25, 1MiB: 12392.02, 2MiB: 12392.33,
             4MiB: 12392.77}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 16
    use: predict
    points: {1: 106.54, 2: 223.55, 4: 444.36, 8: 887.29, 16: 1766.1, 32: 2355.12, 64: 4711.7,
             128: 6920.58, 256: 8160.13, 512: 9989.67, 1KiB: 11789.35, 2KiB: 12244.37,
             4KiB: 12230.0, 8KiB: 12295.82, 16KiB: 12337.3, 32KiB: 12343.85, 64KiB: 12318.63,
             128KiB: 12318.26, 256KiB: 12386.89, 512KiB: 12390.26, 1MiB: 12391.56, 2MiB: 12392.28,
             4MiB: 12392.56}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 32
    use: predict
    points: {1: 68.85, 2: 162.41, 4: 325.36, 8: 648.77, 16: 1300.22, 32: 2601.64, 64: 3044.25,
             128: 3823.02, 256: 5580.83, 512: 7980.86, 1KiB: 10181.57, 2KiB: 11616.26,
             4KiB: 11869.18, 8KiB: 11965.11, 16KiB: 12000.84, 32KiB: 11948.82, 64KiB: 11203.39,
             128KiB: 12041.46, 256KiB: 12046.42, 512KiB: 12048.51, 1MiB: 12049.68, 2MiB: 12050.19,
             4MiB: 12050.5}
  - benchmark: osu_allreduce
    nodes: 2
    per_node: 32
    use: predict
    points: {4: 5.47, 8: 5.89, 16: 5.39, 32: 6.84, 64: 8.4, 128: 9.07, 256: 10.06, 512: 11.72,
             1KiB: 15.07, 2KiB: 20.93, 4KiB: 35.68, 8KiB: 64.5, 16KiB: 158.16, 32KiB: 201.22,
             64KiB: 256.17, 128KiB: 346.44, 256KiB: 596.92, 512KiB: 1258.59, 1MiB: 3730.69}
  - benchmark: osu_allgather
    nodes: 2
    per_node: 32
    use: predict
    points: {1: 5.31, 2: 5.86, 4: 6.26, 8: 7.33, 16: 7.93, 32: 9.61, 64: 11.96, 128: 20.23,
             256: 33.87, 512: 57.31, 1KiB: 78.37, 2KiB: 149.25, 4KiB: 292.28, 8KiB: 645.0,
             16KiB: 1307.3, 32KiB: 3965.89, 64KiB: 9170.3, 128KiB: 11955.61, 256KiB: 24426.25,
             512KiB: 48945.75, 1MiB: 96412.44}
  - benchmark: osu_alltoall
    nodes: 2
    per_node: 32
    use: predict
    points: {1: 32.59, 2: 32.65, 4: 32.54, 8: 33.01, 16: 34.3, 32: 36.62, 64: 40.22, 128: 51.68,
             256: 76.9, 512: 149.61, 1KiB: 186.13, 2KiB: 220.12, 4KiB: 496.77, 8KiB: 1017.54,
             16KiB: 2701.56, 32KiB: 6737.93, 64KiB: 13857.9, 128KiB: 27758.58, 256KiB: 30008.82,
             512KiB: 61396.55, 1MiB: 122509.64}
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: predict
    set: {network.transport: roce, network.link: 25Gb/s}
    points: {1: 1.38, 2: 1.38, 4: 1.37, 8: 1.38, 16: 1.39, 32: 1.43, 64: 1.48, 128: 1.58, 256: 2.08,
             512: 2.29, 1KiB: 2.79, 2KiB: 3.72, 4KiB: 5.66, 8KiB: 7.92, 16KiB: 10.56, 32KiB: 16.03,
             64KiB: 26.95, 128KiB: 48.86, 256KiB: 92.16, 512KiB: 177.92, 1MiB: 349.82, 2MiB: 692.38,
             4MiB: 1376.96}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: predict
    set: {network.transport: roce, network.link: 25Gb/s}
    points: {1: 5.3, 2: 10.69, 4: 21.41, 8: 42.73, 16: 85.37, 32: 169.29, 64: 337.97, 128: 648.36,
             256: 1072.86, 512: 1709.88, 1KiB: 2195.75, 2KiB: 2557.36, 4KiB: 2723.45, 8KiB: 2871.21,
             16KiB: 2955.66, 32KiB: 2989.19, 64KiB: 3007.99, 128KiB: 3017.49, 256KiB: 3022.29,
             512KiB: 3024.93, 1MiB: 3061.47, 2MiB: 3062.55, 4MiB: 3063.09}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 8
    use: predict
    set: {network.transport: roce, network.link: 25Gb/s}
    points: {1: 38.72, 2: 65.77, 4: 126.39, 8: 242.99, 16: 452.63, 32: 791.63, 64: 1258.28,
             128: 1793.99, 256: 2298.92, 512: 2641.36, 1KiB: 2864.19, 2KiB: 2989.87, 4KiB: 3031.14,
             8KiB: 3030.85, 16KiB: 3041.08, 32KiB: 3034.25, 64KiB: 3031.34, 128KiB: 3060.45,
             256KiB: 3062.07, 512KiB: 3062.91, 1MiB: 3063.36, 2MiB: 3063.53, 4MiB: 3063.63}
  - benchmark: osu_allreduce
    nodes: 2
    per_node: 32
    use: predict
    set: {network.transport: roce, network.link: 25Gb/s}
    points: {4: 6.13, 8: 6.07, 16: 7.24, 32: 7.2, 64: 8.03, 128: 10.0, 256: 11.7, 512: 14.33,
             1KiB: 19.7, 2KiB: 28.62, 4KiB: 61.24, 8KiB: 134.94, 16KiB: 153.41, 32KiB: 195.0,
             64KiB: 257.07, 128KiB: 352.34, 256KiB: 624.67, 512KiB: 1263.42, 1MiB: 3677.27}
  - benchmark: osu_alltoall
    nodes: 2
    per_node: 32
    use: predict
    set: {network.transport: roce, network.link: 25Gb/s}
    points: {1: 35.91, 2: 35.33, 4: 33.77, 8: 36.25, 16: 37.11, 32: 43.18, 64: 56.58, 128: 96.58,
             256: 143.7, 512: 213.46, 1KiB: 353.08, 2KiB: 648.48, 4KiB: 1463.32, 8KiB: 2866.76,
             16KiB: 5978.16, 32KiB: 12185.19, 64KiB: 24137.69, 128KiB: 48114.88, 256KiB: 88841.54,
             512KiB: 177203.74, 1MiB: 354525.59}
