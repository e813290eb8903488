format: 1
description: QDR InfiniBand with Open MPI 1.5; predicts two-way bandwidth
about: >-
  A pair of hosts with ConnectX cards and Open MPI 1.5.3. The link and the slot are worked out from
  the plateau of 3388 MB/s, and the number of cores is an assumption. The post has a stray figure
  for osu_bibw at 1 KiB, which is left in.
source: >-
  Message 16951 on the Open MPI users' mailing list, July 2011
tolerance: {fit: 4%, load: 7%}
platform:
  nodes: {count: 2, sockets: 2, cores_per_socket: 4, bus: pcie2-x8}
  network: {transport: infiniband, link: qdr-4x, adapter: connectx, topology: {kind: switch}}
  mpi: {library: openmpi-1.6}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 1.66, 2: 1.67, 4: 1.66, 8: 1.7, 16: 1.71, 32: 1.75, 64: 1.91, 128: 3.11, 256: 3.32,
             512: 3.66, 1KiB: 4.46, 2KiB: 5.57, 4KiB: 6.62, 8KiB: 8.95, 16KiB: 11.07, 32KiB: 15.94,
             64KiB: 25.57, 128KiB: 44.93, 256KiB: 83.58, 512KiB: 160.85, 1MiB: 315.47, 2MiB: 624.68,
             4MiB: 1247.17}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 1.8, 2: 4.21, 4: 8.79, 8: 18.14, 16: 35.79, 32: 68.58, 64: 132.72, 128: 221.89,
             256: 399.62, 512: 724.13, 1KiB: 1267.36, 2KiB: 1959.22, 4KiB: 2354.26, 8KiB: 2519.5,
             16KiB: 3225.44, 32KiB: 3227.86, 64KiB: 3350.76, 128KiB: 3369.86, 256KiB: 3378.76,
             512KiB: 3384.02, 1MiB: 3386.6, 2MiB: 3387.97, 4MiB: 3388.66}
  - benchmark: osu_bibw
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 1.7, 2: 3.86, 4: 10.42, 8: 20.99, 16: 41.22, 32: 79.17, 64: 151.25, 128: 277.64,
             256: 495.44, 512: 843.44, 1KiB: 162.53, 2KiB: 2427.23, 4KiB: 2989.63, 8KiB: 3587.58,
             16KiB: 5391.08, 32KiB: 6051.56, 64KiB: 6314.33, 128KiB: 6439.04, 256KiB: 6506.51,
             512KiB: 6539.51, 1MiB: 6558.34, 2MiB: 6567.24, 4MiB: 6555.76}
