format: 1
description: "The LCC2 teaching cluster: dual quad-core nodes with DDR InfiniBand, Open MPI 4.0"
source: github.com/Buchenherz/uibk_parsys_19, University of Innsbruck; DDR and the bus are inferred
nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
mpi: {library: openmpi-4.0}
# The rest is from `weft calibrate ddr-lcc2-2019`.
fitted:
  transport: infiniband
  host:
    nodes.bus.efficiency: 0.94
    nodes.memory.copy_rate: 7.715GB/s
    nodes.memory.uncached_copy_rate: 1.61GB/s
    nodes.memory.arrival_copy_rate: 1.478GB/s
    nodes.memory.snoop_rate: 1.452GB/s
    nodes.memory.bandwidth: 4.846GB/s
    nodes.memory.same_socket.latency: 95.99ns
    nodes.memory.same_socket.rate: 6.707GB/s
    nodes.memory.cross_socket.latency: 327ns
    nodes.memory.cross_socket.rate: 1.166GB/s
    nodes.kernel.cross_copy_call: 1.171us
    nodes.kernel.cross_copy_rate: 5.994GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 843.7ns
    network.adapter.request_time: 1.393us
    network.adapter.fetch_time: 200ns
    network.adapter.read_time: 1.039us
    network.adapter.inline_rate: 933MB/s
  library:
    name: openmpi-4.0
    mpi.call_overhead: 18.56ns
    mpi.send_overhead: 155.1ns
    mpi.receive_overhead: 137.9ns
    mpi.rendezvous_overhead: 276.1ns
    mpi.channel_overhead: 88.59ns
    mpi.shm.send_overhead: 162.9ns
    mpi.shm.receive_overhead: 206.3ns
    mpi.shm.rendezvous_overhead: 937.4ns
    mpi.shm.inline_penalty: 2.178
fitted_to:
  source: ddr-lcc2-2019; LCC2 at the University of Innsbruck, in github.com/Buchenherz/uibk_parsys_19 (commit ccd452be, proseminar/01/benchmark), no licence stated
  median_error: 2.6%
  upper_quartile_error: 5.6%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 0.5%
      digest: 49e5b611
    - run: osu_bw on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 1.3%
      digest: b65d6a32
    - run: osu_latency on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 2.4%
      digest: 58006fce
    - run: osu_bw on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 4.5%
      digest: ea66fd8a
    - run: osu_latency on 1 x 2 by socket
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 3.0%
      digest: 1b825501
    - run: osu_bw on 1 x 2 by socket
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 6.2%
      digest: eacc6873
  hardware:
    nodes.bus: pcie1-x8
    network.transport: infiniband
    network.link: ddr-4x
    network.adapters: 1
    network.ports: 1
  thresholds:
    nodes.memory.cache: between 2 MiB and 4 MiB
    mpi.eager_limit: between 8 KiB and 16 KiB
    mpi.inline_limit: between 64 B and 128 B
    mpi.shm.eager_limit: between 2 KiB and 4 KiB
    mpi.shm.inline_limit: between 256 B and 512 B
  not_measured:
    - nodes.bus.reverse_load
    - nodes.memory.socket_link
    - nodes.memory.reduce_rate
    - network.adapter.message_gap
    - network.adapter.stream_rate
    - mpi.collective_overhead
  at_bound: []
  relative_uncertainty:
    nodes.bus.efficiency: 0.020
    nodes.memory.copy_rate: 0.682
    nodes.memory.uncached_copy_rate: 0.036
    nodes.memory.arrival_copy_rate: 0.227
    nodes.memory.snoop_rate: 0.134
    nodes.memory.bandwidth: 0.405
    nodes.memory.same_socket.latency: 0.284
    nodes.memory.same_socket.rate: 0.173
    nodes.memory.cross_socket.latency: 0.109
    nodes.memory.cross_socket.rate: 0.077
    nodes.kernel.cross_copy_call: 0.298
    nodes.kernel.cross_copy_rate: 0.019
    network.adapter.latency: 0.287
    network.adapter.request_time: 0.029
    network.adapter.fetch_time: 0.844
    network.adapter.read_time: 0.895
    network.adapter.inline_rate: 1.055
    mpi.call_overhead: 1.046
    mpi.send_overhead: 1.067
    mpi.receive_overhead: 1.065
    mpi.rendezvous_overhead: 1.085
    mpi.channel_overhead: 1.099
    mpi.shm.send_overhead: 0.184
    mpi.shm.receive_overhead: 0.101
    mpi.shm.rendezvous_overhead: 0.247
    mpi.shm.inline_penalty: 0.117
  directions:
    - 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.099 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 0 0 0.008 0 -0.002 -0.218 0.001 0.001 -0.313 0.303 0.984 0 0 0 0 0
    - 0 0 0 0 0.001 0 0 0 0 0 0 0 -0.029 0.001 -0.001 0.237 0.008 -0.003 -0.577 0.817 -0.383 0 0 0 0 0
    - 0 0.001 0 0 -0.001 0 0 0 0 0 -0.001 0 -0.236 0.003 -0.056 0.24 0.197 -0.03 0.822 0.567 0.142 0 0 0.003 0.001 0
    - 0 0.004 0 -0.004 0 0 0 0 0 0 0 0 0.093 -0.001 -0.244 -0.126 1.016 0.015 -0.13 -0.084 -0.046 0 0 -0.001 0 0
    - 0 -0.001 0 -0.005 0 0 0.01 0.005 0 -0.009 0.02 -0.001 -0.026 0 0.013 0.06 0 1.044 0.011 0.001 0.016 0 -0.004 -0.096 -0.022 0.006
    - 0.003 -0.008 0 -0.037 -0.001 0 0 0 0 0 -0.001 0 0.056 -0.001 -0.402 0.706 -0.035 -0.036 -0.107 -0.194 0.181 0 0 0.003 0.001 0
    - 0.002 0.019 0 0.046 -0.003 0 0 0 0 0 -0.001 0 0.004 0 0.699 0.351 0.201 -0.029 -0.052 -0.097 0.092 0 0 0.003 0.001 0
    - 0 0.68 0 -0.131 0.003 0 0 0 0 0 0 0 -0.001 0 -0.007 -0.003 -0.005 0 0 0.001 -0.001 0 0 0 0 0
    - 0 0 0 0 0 0.405 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.17 0.081 0.05 0.02 0.257 0.001 0 0 0 0 0 -0.011 0 0 0 0 -0.102 0.001 -0.187 0.028
    - 0 0 0 0 0 0 0.222 0.11 0.06 0.024 -0.142 0 0 0 0 0 0 0.003 0 0 0 0 -0.132 0 0.149 0.038
    - -0.002 0.033 0 0.174 -0.009 0 0 0 0 0 0 0 0.039 -0.003 -0.011 0.002 -0.004 0.002 0.007 0.006 0.001 0 0 0 0 0
    - -0.002 0.001 0 0.011 0.133 0 0 0 0 0 0 0 -0.021 0.006 -0.001 0 0.001 0 -0.004 -0.004 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.01 0.097 -0.042 -0.025 -0.01 -0.001 0 0 0 0 0 -0.001 0 0 0 0 0.062 -0.003 -0.013 -0.024
    - 0.001 -0.004 0 -0.023 0.02 0 0 0 0 0 0 0 0.105 -0.012 0.006 0.001 -0.004 0.002 0.019 0.017 0 0 0 0 0 0
    - 0 0 0 0 0 0 -0.022 0.023 -0.01 0.031 -0.001 0 0 0 0 0 0 -0.001 0 0 0 0 0.011 -0.004 -0.002 0.101
    - 0 0 0 0 0 0 -0.027 0.028 0.054 0.041 -0.01 -0.001 0 0 0 0 0 0.001 0 0 0 0 0.002 0.004 -0.011 -0.02
    - 0 0 0 0 0 0 -0.025 0.021 -0.004 -0.006 0.04 0.007 0 0 0 0 0 0.001 0 0 0 0 -0.018 0.008 0.048 -0.005
    - 0 0 0 0 0 0 0.023 -0.014 0.011 0.02 0.019 0.004 0 0 0 0 0 -0.001 0 0 0 0 0.041 -0.014 0.023 -0.001
    - 0 0 0 0 0 0 0.003 -0.002 -0.028 0.033 -0.001 0 0 0 0 0 0 0.001 0 0 0 0 -0.007 0.011 -0.001 -0.011
    - 0 0 0.036 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0.006 0 0 0 0 0 0 0 0 0 0 0 0.003 0.025 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.003 -0.002 0.004 -0.003 0 0.001 0 0 0 0 0 0.002 0 0 0 0 0.006 0.023 0 0.003
    - 0.018 0 0 0 0 0 0 0 0 0 0 0 -0.001 -0.004 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 -0.001 0.017 0 0 0 0 0 0 0 0 0 0 -0.001 0 -0.001 0
