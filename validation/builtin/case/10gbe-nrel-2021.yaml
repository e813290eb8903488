format: 1
description: TCP on 10 Gb/s Ethernet with Open MPI over UCX; predicts up to eight pairs
about: >-
  Nodes have two Xeon E5-2680 and an Emulex card, and run Open MPI 4.0.5 with UCX. The output does
  not name the transport: a latency of 17 us points to TCP. The slot is an assumption.
source: >-
  StackHPC, in github.com/stackhpc/nrel-benchmarks (commit 07e10785, output/proto), Apache-2.0
tolerance: {fit: 7%, load: 22%}
platform:
  nodes: {count: 4, sockets: 2, cores_per_socket: 8, bus: pcie2-x8}
  network: {transport: tcp, link: 10Gb/s, topology: {kind: switch}}
  mpi: {library: openmpi-4.0-ucx}
measurements:
  - benchmark: imb_pingpong
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 17.61, 2: 17.21, 4: 17.24, 8: 17.22, 16: 16.83, 32: 17.37, 64: 17.22, 128: 17.4,
             256: 18.1, 512: 18.87, 1KiB: 20.72, 2KiB: 24.09, 4KiB: 27.05, 8KiB: 36.36,
             16KiB: 43.61, 32KiB: 71.43, 64KiB: 92.93, 128KiB: 153.18, 256KiB: 360.66,
             512KiB: 597.17, 1MiB: 1028.42, 2MiB: 1935.75, 4MiB: 3729.14}
  - benchmark: imb_uniband
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 0.42, 2: 0.86, 4: 1.89, 8: 3.77, 16: 8.45, 32: 16.91, 64: 33.63, 128: 51.15,
             256: 96.81, 512: 176.05, 1KiB: 312.89, 2KiB: 520.13, 4KiB: 734.19, 8KiB: 902.93,
             16KiB: 937.29, 32KiB: 1037.08, 64KiB: 1100.39, 128KiB: 1144.46, 256KiB: 1158.4,
             512KiB: 1166.1, 1MiB: 1170.13, 2MiB: 1171.5, 4MiB: 1172.62}
  - benchmark: imb_biband
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 1.03, 2: 2.05, 4: 4.13, 8: 7.83, 16: 15.67, 32: 31.04, 64: 59.43, 128: 114.01,
             256: 224.63, 512: 412.48, 1KiB: 682.36, 2KiB: 971.33, 4KiB: 1317.15, 8KiB: 1633.15,
             16KiB: 2040.32, 32KiB: 2169.75, 64KiB: 2249.53, 128KiB: 2293.81, 256KiB: 2314.44,
             512KiB: 2324.96, 1MiB: 2334.15, 2MiB: 2338.84, 4MiB: 2341.19}
  - benchmark: imb_uniband
    nodes: 2
    per_node: 2
    use: predict
    points: {1: 0.93, 2: 1.87, 4: 3.77, 8: 7.81, 16: 15.55, 32: 30.52, 64: 59.84, 128: 116.66,
             256: 212.95, 512: 398.0, 1KiB: 644.42, 2KiB: 946.92, 4KiB: 1163.32, 8KiB: 1172.08,
             16KiB: 1173.97, 32KiB: 1174.64, 64KiB: 1174.32, 128KiB: 1174.6, 256KiB: 1174.7,
             512KiB: 1174.85, 1MiB: 1174.77, 2MiB: 1174.81, 4MiB: 1174.88}
  - benchmark: imb_uniband
    nodes: 2
    per_node: 8
    use: predict
    points: {1: 3.0, 2: 5.99, 4: 11.83, 8: 23.59, 16: 47.65, 32: 93.8, 64: 183.75, 128: 352.5,
             256: 636.88, 512: 1003.7, 1KiB: 1115.05, 2KiB: 1147.91, 4KiB: 1168.21, 8KiB: 1171.81,
             16KiB: 1174.13, 32KiB: 1174.78, 64KiB: 1174.42, 128KiB: 1174.67, 256KiB: 1174.76,
             512KiB: 1174.87, 1MiB: 1174.91, 2MiB: 1174.87, 4MiB: 1174.9}
  - benchmark: imb_biband
    nodes: 2
    per_node: 2
    use: predict
    points: {1: 1.31, 2: 3.13, 4: 6.21, 8: 12.23, 16: 23.66, 32: 47.38, 64: 99.95, 128: 186.48,
             256: 351.18, 512: 657.61, 1KiB: 949.17, 2KiB: 1481.73, 4KiB: 2178.7, 8KiB: 2326.86,
             16KiB: 2335.18, 32KiB: 2333.84, 64KiB: 2341.45, 128KiB: 2343.75, 256KiB: 2343.92,
             512KiB: 2344.25, 1MiB: 2344.1, 2MiB: 2344.58, 4MiB: 2344.35}
  - benchmark: imb_biband
    nodes: 2
    per_node: 8
    use: predict
    points: {1: 4.89, 2: 8.75, 4: 14.94, 8: 38.83, 16: 77.35, 32: 136.85, 64: 264.81, 128: 549.73,
             256: 977.57, 512: 1642.25, 1KiB: 2035.58, 2KiB: 2277.95, 4KiB: 2324.34, 8KiB: 2315.33,
             16KiB: 2336.46, 32KiB: 2340.51, 64KiB: 2339.69, 128KiB: 2340.78, 256KiB: 2339.38,
             512KiB: 2340.74, 1MiB: 2339.01, 2MiB: 2178.01, 4MiB: 2195.63}
