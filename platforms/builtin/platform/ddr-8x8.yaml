format: 1
description: "Eight dual quad-core nodes with DDR InfiniBand on one switch, MVAPICH 0.9.7"
source: a report from Bilkent University on the Beowulf list; the adapter, bus and processor are assumed
nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
mpi: {library: mvapich-0.9.7}
values:
  - assumed: >-
      pauses by the operating system, chosen with pairs-512-vs-4096 in view; they start late so that
      a short benchmark shows its usual figure
    nodes.noise: {start: 100ms, interval: 100ms, duration: 1.2ms}
# The rest is from `weft calibrate ddr-voltaire-2007`.
fitted:
  transport: infiniband
  host:
    nodes.bus.efficiency: 1
    nodes.memory.copy_rate: 11.77GB/s
    nodes.memory.arrival_copy_rate: 1.054GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 1.297us
    network.adapter.request_time: 241.4ns
    network.adapter.message_gap: 450ns
    network.adapter.fetch_time: 188.7ns
  library:
    name: mvapich-0.9.7
    mpi.call_overhead: 77.84ns
    mpi.send_overhead: 238.8ns
    mpi.receive_overhead: 205.8ns
    mpi.channel_overhead: 130.6ns
fitted_to:
  source: ddr-voltaire-2007; Bilkent University, on the Beowulf mailing list, in the thread "Two problems related to slowness and TASK_UNINTERRUPTABLE process"
  median_error: 3.3%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 5 from 256 B to 4 KiB
      repeats: 1
      median_error: 3.5%
      digest: 1ec5522a
    - run: osu_bw on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 6 from 256 B to 8 KiB
      repeats: 1
      median_error: 2.9%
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
  relative_uncertainty:
    nodes.bus.efficiency: 0.053
    nodes.memory.copy_rate: 0.680
    nodes.memory.arrival_copy_rate: 0.049
    network.adapter.latency: 0.323
    network.adapter.request_time: 0.592
    network.adapter.message_gap: 0.403
    network.adapter.fetch_time: 1.082
    mpi.call_overhead: 1.096
    mpi.send_overhead: 1.075
    mpi.receive_overhead: 0.426
    mpi.channel_overhead: 0.986
  directions:
    - 0 0 0 0 -0.3 0 0 0.627 0.303 -0.237 0.759
    - 0 0 0 -0.001 0.153 0 -0.163 0.869 -0.433 0.15 -0.438
    - 0 0 0 0 -0.066 0 0.895 -0.008 -0.598 -0.05 0.204
    - 0.001 0.004 -0.001 -0.278 0.148 0.001 0.587 0.23 0.719 0.13 -0.377
    - -0.007 0.68 -0.001 0.027 -0.008 0.001 0.003 0.001 0.003 -0.009 -0.008
    - 0.012 0.007 -0.016 -0.055 0.445 -0.174 -0.011 0.006 -0.011 -0.196 0.114
    - 0.007 -0.001 -0.011 -0.002 0.093 0.362 0 0.002 -0.001 -0.107 0.001
    - -0.007 0.007 0.025 -0.079 0.06 0.037 -0.015 -0.006 -0.014 0.177 0.089
    - 0.066 -0.003 0.011 0.127 0.033 0.004 0.018 0.007 0.023 0.043 0.011
    - 0.082 0.002 -0.009 -0.034 -0.01 -0.001 -0.005 -0.002 -0.006 -0.007 -0.002
    - 0.002 0 0.035 -0.002 -0.001 0 0 0 0 -0.005 -0.002
