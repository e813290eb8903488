format: 1
description: SDR InfiniBand on PCI-X with Open MPI 1.1; predicts rings and alltoall on four nodes
about: >-
  The Pallas benchmarks 2.2 on four i686 hosts, with Open MPI 1.1 and its registration cache warm.
  The rates point to an SDR link and one shared PCI-X bus. Alltoall on four ranks went wrong past 16
  KiB and then crashed, so those sizes are left out.
source: >-
  Message 1223 on the Open MPI users' mailing list, May 2006
tolerance: {fit: 6%, load: 18%, collective: 38%}
platform:
  nodes: {count: 4, sockets: 2, cores_per_socket: 1, bus: pcix-133}
  network: {transport: infiniband, link: sdr-4x, topology: {kind: switch}}
  mpi: {library: openmpi-1.6}
measurements:
  - benchmark: imb_pingpong
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 7.2, 2: 7.23, 4: 7.22, 8: 7.36, 16: 7.37, 32: 7.52, 64: 8.63, 128: 8.97, 256: 9.74,
             512: 10.9, 1KiB: 13.51, 2KiB: 16.73, 4KiB: 22.24, 8KiB: 34.19, 16KiB: 56.8,
             32KiB: 82.5, 64KiB: 127.01, 128KiB: 218.89, 256KiB: 394.11, 512KiB: 748.98,
             1MiB: 1468.04, 2MiB: 2872.9, 4MiB: 5738.2}
  - benchmark: imb_pingping
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 7.28, 2: 7.26, 4: 7.32, 8: 7.46, 16: 7.51, 32: 7.62, 64: 8.78, 128: 9.22, 256: 10.5,
             512: 11.58, 1KiB: 14.83, 2KiB: 19.15, 4KiB: 26.5, 8KiB: 44.17, 16KiB: 78.89,
             32KiB: 123.22, 64KiB: 215.34, 128KiB: 366.66, 256KiB: 688.94, 512KiB: 1338.12,
             1MiB: 2629.77, 2MiB: 5245.4, 4MiB: 10415.61}
  - benchmark: imb_sendrecv
    nodes: 4
    per_node: 1
    use: predict
    points: {1: 8.5, 2: 8.66, 4: 8.57, 8: 8.68, 16: 8.7, 32: 8.88, 64: 10.02, 128: 10.35,
             256: 11.36, 512: 13.04, 1KiB: 16.92, 2KiB: 19.9, 4KiB: 28.44, 8KiB: 49.04,
             16KiB: 90.21, 32KiB: 123.1, 64KiB: 204.8, 128KiB: 366.38, 256KiB: 707.32,
             512KiB: 1335.91, 1MiB: 2634.73, 2MiB: 5244.75, 4MiB: 10408.6}
  - benchmark: imb_exchange
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 10.02, 2: 9.91, 4: 9.93, 8: 9.91, 16: 10.02, 32: 10.18, 64: 11.34, 128: 11.46,
             256: 13.09, 512: 14.23, 1KiB: 21.15, 2KiB: 27.47, 4KiB: 41.29, 8KiB: 70.96,
             16KiB: 129.32, 32KiB: 243.43, 64KiB: 402.27, 128KiB: 728.68, 256KiB: 1371.14,
             512KiB: 2665.32, 1MiB: 5264.0, 2MiB: 10439.55, 4MiB: 20828.69}
  - benchmark: imb_exchange
    nodes: 4
    per_node: 1
    use: predict
    points: {1: 10.34, 2: 10.27, 4: 10.54, 8: 10.45, 16: 10.63, 32: 10.63, 64: 12.12, 128: 12.18,
             256: 13.81, 512: 15.61, 1KiB: 21.16, 2KiB: 28.9, 4KiB: 42.23, 8KiB: 71.32,
             16KiB: 133.47, 32KiB: 237.94, 64KiB: 401.13, 128KiB: 729.73, 256KiB: 1402.44,
             512KiB: 2665.88, 1MiB: 5251.6, 2MiB: 10447.4, 4MiB: 20832.89}
  - benchmark: imb_alltoall
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 8.18, 2: 7.8, 4: 7.75, 8: 7.88, 16: 8.05, 32: 7.96, 64: 9.31, 128: 10.38,
             256: 12.04, 512: 12.85, 1KiB: 16.25, 2KiB: 20.57, 4KiB: 26.89, 8KiB: 44.51,
             16KiB: 78.18, 32KiB: 132.31, 64KiB: 222.25, 128KiB: 405.15, 256KiB: 1069.62,
             512KiB: 2481.27, 1MiB: 4882.2, 2MiB: 9530.1, 4MiB: 19048.0}
  - benchmark: imb_alltoall
    nodes: 4
    per_node: 1
    use: predict
    points: {1: 27.07, 2: 16.49, 4: 17.29, 8: 20.8, 16: 18.61, 32: 18.47, 64: 19.1, 128: 16.29,
             256: 18.11, 512: 19.4, 1KiB: 26.52, 2KiB: 37.86, 4KiB: 60.42, 8KiB: 103.08,
             16KiB: 200.79}
