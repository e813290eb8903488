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
    nodes.bus.efficiency: 0.9475
    nodes.memory.copy_rate: 9.34GB/s
    nodes.memory.arrival_copy_rate: 2.869GB/s
    nodes.memory.snoop_rate: 1.018GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 1.552us
    network.adapter.request_time: 210.2ns
    network.adapter.fetch_time: 179.2ns
  library:
    name: mvapich-0.9.7
    mpi.call_overhead: 78.55ns
    mpi.send_overhead: 245.4ns
    mpi.receive_overhead: 202.6ns
    mpi.mtu: 1KiB
    mpi.channel_overhead: 145.2ns
fitted_to:
  source: ddr-voltaire-2007; Bilkent University, on the Beowulf mailing list, in the thread "Two problems related to slowness and TASK_UNINTERRUPTABLE process"
  median_error: 1.0%
  upper_quartile_error: 1.9%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 5 from 256 B to 4 KiB
      repeats: 1
      median_error: 0.8%
      digest: 1ec5522a
    - run: osu_bw on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 6 from 256 B to 8 KiB
      repeats: 1
      median_error: 1.6%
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
    nodes.bus.efficiency: 0.081
    nodes.memory.copy_rate: 0.663
    nodes.memory.arrival_copy_rate: 0.253
    nodes.memory.snoop_rate: 0.016
    network.adapter.latency: 0.259
    network.adapter.request_time: 0.060
    network.adapter.fetch_time: 1.086
    mpi.call_overhead: 1.088
    mpi.send_overhead: 1.078
    mpi.receive_overhead: 1.081
    mpi.channel_overhead: 1.091
  directions:
    - 0 0 0.001 0 0.002 -0.008 0.079 -0.72 0.126 0.049 0.815
    - 0 0 -0.001 0 -0.004 0.014 0.93 -0.074 -0.206 -0.53 -0.091
    - 0 0 -0.001 0.001 -0.041 -0.001 -0.16 0.07 0.877 -0.628 -0.021
    - 0 0.003 0.007 -0.003 -0.25 0.003 0.532 0.262 0.549 0.676 0.056
    - 0 0.003 0.001 -0.001 0.017 -0.004 -0.017 0.765 -0.181 -0.189 0.717
    - 0 0.662 -0.207 0.001 0 0.001 0 -0.001 0 0 -0.001
    - -0.046 0.045 0.143 -0.005 0.02 -0.018 0.002 0.001 0.003 0.002 -0.001
    - 0.098 0.007 0.023 -0.003 0.033 -0.013 0.004 0.002 0.005 0.004 0
    - 0.007 0.003 0.009 0.009 -0.004 0.053 -0.001 0 -0.001 0 0
    - -0.008 -0.002 -0.006 0.005 0.029 0.004 0.003 0.002 0.005 0.004 0
    - 0 0 0 0.011 -0.001 -0.002 0 0 0 0 0
