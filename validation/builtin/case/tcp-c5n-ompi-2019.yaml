format: 1
description: TCP on AWS's 100 Gb/s ENA with Open MPI; predicts 36 pairs and forced broadcasts on 8 full nodes
about: >-
  One placement group of c5n.18xlarge instances, where AWS holds each connection to about 10 Gb/s.
  Point-to-point figures are means of nine or ten runs of Open MPI 3.1.4, less the sizes that
  scatter by over a fifth; the profile is that of 4.0. Collectives count 3.1.4 and 4.0.1 as repeats.
  No mapping was given, so Open MPI's default by socket is inferred. The MTU, the slot and a single
  switch are assumed. A repeated point is a median, and is dropped if its repeats are over 30%
  apart.
source: >-
  Jiawei Zhuang, in github.com/JiaweiZhuang/aws-mpi-benchmark (commit 3d6207f7, the tables in
  notebooks/), MIT licence
tolerance: {fit: 4%, load: 31%, collective: 115%, forced: 130%}
platform:
  nodes: {count: 8, sockets: 2, cores_per_socket: 18, processor: xeon-8124m, bus: pcie3-x16}
  network: {transport: tcp, link: 100Gb/s, tcp: {mtu: 9001}, topology: {kind: switch}}
  mpi: {library: openmpi-4.0}
measurements:
  - benchmark: osu_latency
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 30.38, 2: 30.34, 4: 30.36, 8: 30.48, 16: 30.5, 32: 30.5, 64: 31.25, 128: 31.32,
             256: 31.45, 512: 31.73, 1KiB: 32.14, 2KiB: 33.24, 4KiB: 35.85, 8KiB: 40.06,
             16KiB: 45.87, 32KiB: 65.29, 64KiB: 153.96, 128KiB: 180.77, 256KiB: 287.16,
             512KiB: 337.3, 2MiB: 1007.51, 4MiB: 2779.87}
  - benchmark: osu_bw
    nodes: 2
    per_node: 1
    use: fit
    points: {1: 0.423, 2: 0.848, 4: 1.7, 8: 3.4, 16: 6.84, 32: 13.62, 64: 27.18, 128: 48.78,
             256: 95.17, 512: 192.82, 1KiB: 355.58, 2KiB: 609.87, 4KiB: 923.22, 8KiB: 1185.34,
             16KiB: 1175.19, 32KiB: 1177.25, 64KiB: 1175.96, 128KiB: 1177.05, 256KiB: 1177.63,
             512KiB: 1177.94, 1MiB: 1178.01, 2MiB: 1178.1, 4MiB: 1178.1}
  - benchmark: osu_bibw
    nodes: 2
    per_node: 1
    use: predict
    points: {1: 0.826, 2: 1.68, 4: 3.38, 8: 6.72, 16: 13.47, 32: 26.85, 64: 53.28, 128: 103.46,
             256: 200.31, 512: 393.22, 1KiB: 724.78, 2KiB: 1201.86, 4KiB: 1771.76, 8KiB: 2211.28,
             16KiB: 2102.28, 32KiB: 2282.9, 64KiB: 1343.1, 128KiB: 1249.97, 256KiB: 1213.08,
             512KiB: 1199.77, 1MiB: 1186.6, 2MiB: 1182.27, 4MiB: 1179.23}
  - benchmark: osu_mbw_mr
    nodes: 2
    per_node: 36
    map_by: socket
    use: predict
    points: {1: 8.91, 2: 18.08, 4: 36.78, 8: 73.92, 16: 146.99, 32: 293.0, 128: 1066.62,
             2KiB: 9017.34, 4KiB: 10420.47, 8KiB: 11248.56, 16KiB: 11632.65, 32KiB: 11868.67,
             64KiB: 11860.6, 128KiB: 11950.62, 256KiB: 12102.64, 512KiB: 12134.35, 1MiB: 12132.72,
             2MiB: 12125.09, 4MiB: 12120.18}
  - benchmark: osu_bcast  # 4 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    points: {1: 94.12, 16: 100.31, 256: 107.05, 4KiB: 264.61, 64KiB: 822.89, 1MiB: 3434.13}
  - benchmark: osu_bcast  # 2 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 1}
    points: {1: 419.73, 16: 410.12, 256: 416.97, 4KiB: 491.98, 64KiB: 3458.14, 1MiB: 22133.0}
  - benchmark: osu_bcast  # 2 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 4}
    points: {1: 626.84, 16: 161.31, 256: 177.07, 4KiB: 179.91, 64KiB: 450.85, 1MiB: 4878.22}
  - benchmark: osu_bcast  # 2 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 5}
    points: {1: 132.42, 16: 164.67, 4KiB: 175.06, 64KiB: 858.42, 1MiB: 7866.68}
  - benchmark: osu_bcast  # 2 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 6}
    points: {1: 95.48, 16: 101.15, 256: 106.27, 4KiB: 110.65, 64KiB: 879.67, 1MiB: 9609.8}
  - benchmark: osu_bcast  # 4.0.1 alone
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 7}
    points: {1: 56.48, 16: 57.92, 256: 59.4, 4KiB: 67.26, 64KiB: 370.61, 1MiB: 2848.77}
  - benchmark: osu_bcast  # 4.0.1 alone
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 8}
    points: {1: 411.02, 16: 413.3, 256: 418.22, 4KiB: 492.16, 64KiB: 766.49, 1MiB: 7697.35}
  - benchmark: osu_bcast  # 4.0.1 alone
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    set: {coll_tuned_bcast_algorithm: 9}
    points: {1: 394.13, 16: 398.17, 256: 405.76, 4KiB: 1918.99, 64KiB: 1913.79, 1MiB: 9720.5}
  - benchmark: osu_allreduce  # 4 runs
    nodes: 8
    per_node: 36
    map_by: socket
    use: predict
    points: {4: 271.88, 64: 280.61, 16KiB: 3192.72, 256KiB: 5063.61}
