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
    nodes.memory.copy_rate: 11.57GB/s
    nodes.memory.arrival_copy_rate: 1.054GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 1.284us
    network.adapter.request_time: 239.6ns
    network.adapter.message_gap: 450ns
    network.adapter.fetch_time: 193.9ns
  library:
    name: mvapich-0.9.7
    mpi.call_overhead: 78.3ns
    mpi.send_overhead: 239.9ns
    mpi.receive_overhead: 207.6ns
    mpi.channel_overhead: 130.8ns
fitted_to:
  source: ddr-voltaire-2007; Bilkent University, on the Beowulf mailing list, in the thread "Two problems related to slowness and TASK_UNINTERRUPTABLE process"
  median_error: 3.4%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 5 from 256 B to 4 KiB
      repeats: 1
      median_error: 3.7%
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
    nodes.memory.arrival_copy_rate: 0.051
    network.adapter.latency: 0.338
    network.adapter.request_time: 0.732
    network.adapter.message_gap: 0.398
    network.adapter.fetch_time: 1.081
    mpi.call_overhead: 1.096
    mpi.send_overhead: 1.074
    mpi.receive_overhead: 0.428
    mpi.channel_overhead: 0.960
  directions:
    - 0 0 0 0 -0.385 0 0 0.589 0.385 -0.222 0.717
    - 0 0 0 -0.001 0.171 0 -0.154 0.897 -0.444 0.127 -0.368
    - 0 0 0 0 -0.106 0 0.899 -0.004 -0.572 -0.059 0.235
    - 0.001 0.004 -0.002 -0.289 0.21 0.002 0.579 0.22 0.693 0.136 -0.398
    - -0.007 0.679 -0.001 0.032 -0.036 0.009 0.004 0.001 0.004 0.002 -0.021
    - 0.009 0.042 -0.014 -0.069 0.543 -0.157 -0.016 0.01 -0.012 -0.213 0.224
    - 0.006 -0.002 -0.012 0.005 0.063 0.362 0.001 0.003 0 -0.111 -0.003
    - -0.009 0.008 0.027 -0.077 0.042 0.054 -0.016 -0.006 -0.014 0.19 0.093
    - 0.063 -0.004 0.012 0.133 0.032 0.006 0.019 0.008 0.025 0.045 0.011
    - 0.085 0.002 -0.009 -0.033 -0.008 -0.002 -0.005 -0.002 -0.006 -0.006 -0.001
    - 0.003 0 0.036 -0.002 -0.001 0 0 0 0 -0.005 -0.002
