format: 1
description: "Eight dual quad-core nodes with DDR InfiniBand on one switch, MVAPICH 0.9.7"
source: a report from Bilkent University on the Beowulf list; the adapter, bus and processor are assumed
nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
mpi: {library: mvapich-0.9.7}
# The rest is from `weft calibrate ddr-voltaire-2007`.
fitted:
  transport: infiniband
  host:
    nodes.bus.efficiency: 0.94
    nodes.memory.copy_rate: 10.45GB/s
    nodes.memory.arrival_copy_rate: 3.737GB/s
    nodes.memory.snoop_rate: 1.016GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 1.536us
    network.adapter.request_time: 208.7ns
    network.adapter.fetch_time: 183ns
  library:
    name: mvapich-0.9.7
    mpi.call_overhead: 79.52ns
    mpi.send_overhead: 245.6ns
    mpi.receive_overhead: 214.6ns
    mpi.channel_overhead: 146.9ns
fitted_to:
  source: ddr-voltaire-2007; Bilkent University, on the Beowulf mailing list, in the thread "Two problems related to slowness and TASK_UNINTERRUPTABLE process"
  median_error: 1.2%
  upper_quartile_error: 2.6%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 5 from 256 B to 4 KiB
      repeats: 1
      median_error: 1.2%
      digest: 1ec5522a
    - run: osu_bw on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 6 from 256 B to 8 KiB
      repeats: 1
      median_error: 1.4%
      digest: 330f21b1
  hardware:
    nodes.bus: pcie1-x8
    network.transport: infiniband
    network.link: ddr-4x
    network.adapters: 1
    network.ports: 1
  thresholds: {mpi.eager_limit: above 8 KiB, mpi.inline_limit: below 256 B}
  not_measured:
    - nodes.bus.reverse_load
    - nodes.memory.cache
    - nodes.memory.uncached_copy_rate
    - nodes.memory.bandwidth
    - nodes.memory.socket_link
    - nodes.memory.reduce_rate
    - nodes.memory.same_socket.latency
    - nodes.memory.same_socket.rate
    - nodes.memory.cross_socket.latency
    - nodes.memory.cross_socket.rate
    - nodes.kernel.cross_copy_call
    - nodes.kernel.cross_copy_rate
    - network.adapter.message_gap
    - network.adapter.read_time
    - network.adapter.stream_rate
    - network.adapter.inline_rate
    - mpi.collective_overhead
    - mpi.rendezvous_overhead
    - mpi.shm.eager_limit
    - mpi.shm.send_overhead
    - mpi.shm.receive_overhead
    - mpi.shm.rendezvous_overhead
    - mpi.shm.inline_limit
    - mpi.shm.inline_penalty
  at_bound: []
  relative_uncertainty:
    nodes.bus.efficiency: 0.070
    nodes.memory.copy_rate: 0.656
    nodes.memory.arrival_copy_rate: 0.316
    nodes.memory.snoop_rate: 0.016
    network.adapter.latency: 0.266
    network.adapter.request_time: 0.060
    network.adapter.fetch_time: 1.086
    mpi.call_overhead: 1.087
    mpi.send_overhead: 1.077
    mpi.receive_overhead: 1.079
    mpi.channel_overhead: 1.090
  directions:
    - 0 0 0.001 0 0.003 -0.008 0.079 -0.72 0.127 0.043 0.815
    - 0 0 -0.002 0 -0.005 0.015 0.941 -0.073 -0.221 -0.504 -0.094
    - 0.001 -0.001 -0.002 0 -0.049 -0.001 -0.112 0.075 0.897 -0.607 -0.031
    - -0.002 0.004 0.011 -0.003 -0.255 0.003 0.521 0.313 0.497 0.691 0.113
    - 0 -0.002 0.004 -0.001 0.037 -0.004 -0.054 0.745 -0.21 -0.248 0.709
    - 0.001 0.651 -0.237 0.001 0 0.002 -0.001 0.001 0 -0.001 0.001
    - -0.046 0.076 0.208 -0.004 0.018 -0.016 0.001 0 0.002 0.001 -0.001
    - 0.058 0.003 0.007 -0.004 0.033 -0.023 0.004 0.002 0.005 0.005 0
    - 0.018 0.002 0.007 0.009 0.002 0.05 0 0 0 0 0
    - -0.013 -0.002 -0.004 0.004 0.027 0.004 0.003 0.001 0.004 0.004 0
    - 0 0 0 0.011 -0.001 -0.002 0 0 0 0 0
