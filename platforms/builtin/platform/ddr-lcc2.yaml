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
    nodes.memory.copy_rate: 7.79GB/s
    nodes.memory.uncached_copy_rate: 1.619GB/s
    nodes.memory.arrival_copy_rate: 1.589GB/s
    nodes.memory.snoop_rate: 1.43GB/s
    nodes.memory.bandwidth: 4.846GB/s
    nodes.memory.same_socket.latency: 87.5ns
    nodes.memory.same_socket.rate: 6.545GB/s
    nodes.memory.cross_socket.latency: 315.4ns
    nodes.memory.cross_socket.rate: 1.135GB/s
    nodes.kernel.cross_copy_call: 1.15us
    nodes.kernel.cross_copy_rate: 5.993GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 839.1ns
    network.adapter.request_time: 1.387us
    network.adapter.fetch_time: 200ns
    network.adapter.read_time: 999ns
    network.adapter.inline_rate: 939MB/s
  library:
    name: openmpi-4.0
    mpi.call_overhead: 20.36ns
    mpi.send_overhead: 170.1ns
    mpi.receive_overhead: 126.2ns
    mpi.rendezvous_overhead: 269.5ns
    mpi.channel_overhead: 81.1ns
    mpi.shm.send_overhead: 178.7ns
    mpi.shm.receive_overhead: 201.4ns
    mpi.shm.rendezvous_overhead: 929.7ns
    mpi.shm.inline_penalty: 2.093
fitted_to:
  source: ddr-lcc2-2019; LCC2 at the University of Innsbruck, in github.com/Buchenherz/uibk_parsys_19 (commit ccd452be, proseminar/01/benchmark), no licence stated
  median_error: 2.9%
  upper_quartile_error: 5.3%
  measurements:
    - run: osu_latency on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 0.7%
      digest: 49e5b611
    - run: osu_bw on 2 x 1
      nodes: 2
      per_node: 1
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 1.2%
      digest: b65d6a32
    - run: osu_latency on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 2.9%
      digest: 58006fce
    - run: osu_bw on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 4.6%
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
      median_error: 5.1%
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
    nodes.memory.copy_rate: 0.680
    nodes.memory.uncached_copy_rate: 0.039
    nodes.memory.arrival_copy_rate: 0.241
    nodes.memory.snoop_rate: 0.102
    nodes.memory.bandwidth: 0.405
    nodes.memory.same_socket.latency: 0.239
    nodes.memory.same_socket.rate: 0.157
    nodes.memory.cross_socket.latency: 0.092
    nodes.memory.cross_socket.rate: 0.071
    nodes.kernel.cross_copy_call: 0.307
    nodes.kernel.cross_copy_rate: 0.019
    network.adapter.latency: 0.292
    network.adapter.request_time: 0.029
    network.adapter.fetch_time: 0.853
    network.adapter.read_time: 0.911
    network.adapter.inline_rate: 1.057
    mpi.call_overhead: 0.902
    mpi.send_overhead: 1.064
    mpi.receive_overhead: 1.070
    mpi.rendezvous_overhead: 1.086
    mpi.channel_overhead: 1.099
    mpi.shm.send_overhead: 0.124
    mpi.shm.receive_overhead: 0.107
    mpi.shm.rendezvous_overhead: 0.253
    mpi.shm.inline_penalty: 0.117
  directions:
    - 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.099 0 0 0 0
    - 0 0 0 0 -0.001 0 0 0 0 0 0 0 0.01 -0.002 -0.001 -0.29 -0.001 0 0.418 -0.614 0.754 0 0 0 0 0
    - 0 0 0 0 0.001 0 0 0 0 0 0 0 -0.001 0.002 -0.003 -0.107 0.006 0 -0.481 0.638 0.745 0 0 0 0 0
    - 0 0.001 0 0 -0.001 0 -0.001 0 0 0 0 0 -0.243 0.002 -0.054 0.256 0.194 -0.005 0.831 0.557 0.095 0 0 0.001 0 0
    - 0 0.004 0 -0.004 0 0 0 0 0 0 0 0 0.094 -0.001 -0.243 -0.131 1.018 0.001 -0.129 -0.079 -0.043 0 0 0 0 0
    - 0.001 -0.001 0 -0.008 0 0 0.129 0.047 0.04 0.007 0.042 -0.001 -0.011 0 -0.005 0.16 0.014 0.886 -0.027 -0.042 0.042 0 -0.072 -0.093 -0.021 0.014
    - 0.003 -0.007 0 -0.034 0 0 -0.022 -0.008 -0.007 -0.001 -0.007 0 0.059 -0.001 -0.354 0.732 -0.018 -0.148 -0.121 -0.192 0.191 0 0.012 0.016 0.004 -0.002
    - 0.002 0.02 0 0.051 -0.001 0 -0.009 -0.003 -0.003 0 -0.003 0 0.001 0 0.735 0.3 0.205 -0.059 -0.049 -0.079 0.08 0 0.005 0.006 0.002 -0.001
    - 0 0.679 0 -0.139 0.003 0 0 0 0 0 0 0 -0.001 0 -0.006 -0.002 -0.005 0 0 0 -0.001 0 0 0 0 0
    - 0 0 -0.012 0 0 0.405 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.008 0.004 0.004 0.002 0.3 0.001 0.001 0 0 0 0 -0.022 0 0 0 0 -0.001 0.002 -0.244 0.001
    - 0 0 0 0.001 0 0 0.194 0.121 0.023 0.007 0.001 0 0.001 0 0 0 0 -0.04 0 0 0 0 -0.059 0.009 0.015 0.038
    - -0.002 0.038 0 0.185 -0.005 0 0 0 0 0 0 0 0.037 -0.002 -0.013 0.002 -0.004 0.002 0.007 0.005 0.001 0 0 0 0 0
    - 0 0 0 0 0 0 -0.01 -0.045 0.021 0.032 0.009 0.001 0.001 0 0 0 0 -0.002 0 0 0 0 -0.048 0.011 0.012 0.093
    - 0.002 -0.004 0 -0.023 -0.022 0 0 0 0 0 0 0 0.109 -0.014 0.006 0.001 -0.005 0.002 0.022 0.017 0 0 0 0 0 -0.001
    - 0 0 0 0 0 0 -0.035 0.066 -0.029 0.013 -0.008 -0.001 0 0 0 0 0 0.004 0 0 0 0 0.038 -0.008 -0.01 0.053
    - -0.001 -0.001 0 -0.001 0.099 0 0 0 0 0 0 0 0.019 0.001 0.001 0 -0.001 0 0.004 0.003 0 0 0 0 0 0
    - 0 0 0 0 0 0 -0.001 0.005 0.061 0.046 -0.017 -0.002 0 0 0 0 0 -0.002 0 0 0 0 0.023 -0.016 -0.02 -0.01
    - 0 0 0 0 0 0 -0.036 0.036 0.024 0.005 0.019 0.003 0 0 0 0 0 0.002 0 0 0 0 -0.036 0.028 0.023 -0.02
    - 0 0 0 0 0 0 0.007 -0.004 0.004 0.011 0.038 0.007 0 0 0 0 0 -0.002 0 0 0 0 0.028 -0.02 0.047 0.001
    - 0 0 0 0 0 0 0.005 -0.004 -0.025 0.037 0 0 0 0 0 0 0 0.002 0 0 0 0 -0.002 0.014 0 -0.011
    - 0 0 0.037 0 0 0.001 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.004 -0.002 0.005 -0.004 0.001 0.001 0 0 0 0 0 0.003 0 0 0 0 0.013 0.023 0.001 0.004
    - 0.006 0 0 0 -0.001 0 0 0 0 0 0 0 0.003 0.025 0 0 0 0 0.001 0 0 0 0 0 0 0
    - 0.019 0 0 0 0 0 0 0 0 0 0 0 -0.001 -0.004 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 -0.001 0.017 0 0 0 0 0 0 0 0 0 0 -0.001 0 -0.001 0
