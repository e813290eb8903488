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
    nodes.bus.efficiency: 0.9287
    nodes.memory.copy_rate: 7.853GB/s
    nodes.memory.uncached_copy_rate: 1.633GB/s
    nodes.memory.arrival_copy_rate: 1.673GB/s
    nodes.memory.snoop_rate: 1.435GB/s
    nodes.memory.bandwidth: 4.772GB/s
    nodes.memory.same_socket.latency: 61.81ns
    nodes.memory.same_socket.rate: 5.763GB/s
    nodes.memory.cross_socket.latency: 290.2ns
    nodes.memory.cross_socket.rate: 1.233GB/s
    nodes.kernel.cross_copy_call: 1.121us
    nodes.kernel.cross_copy_rate: 5.99GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 817ns
    network.adapter.request_time: 1.384us
    network.adapter.fetch_time: 200ns
    network.adapter.read_time: 1.014us
    network.adapter.inline_rate: 929.2MB/s
  library:
    name: openmpi-4.0
    mpi.call_overhead: 10.14ns
    mpi.send_overhead: 171.1ns
    mpi.receive_overhead: 158.7ns
    mpi.rendezvous_overhead: 259.4ns
    mpi.channel_overhead: 90.27ns
    mpi.shm.send_overhead: 213.8ns
    mpi.shm.receive_overhead: 187.9ns
    mpi.shm.rendezvous_overhead: 916.3ns
    mpi.shm.inline_penalty: 2.575
fitted_to:
  source: ddr-lcc2-2019; LCC2 at the University of Innsbruck, in github.com/Buchenherz/uibk_parsys_19 (commit ccd452be, proseminar/01/benchmark), no licence stated
  model_revision: 2
  median_error: 2.4%
  upper_quartile_error: 6.3%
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
      median_error: 1.8%
      digest: b65d6a32
    - run: osu_latency on 1 x 2
      nodes: 1
      per_node: 2
      sockets: 1
      path: kernel
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 2.4%
      digest: 58006fce
    - run: osu_bw on 1 x 2
      nodes: 1
      per_node: 2
      sockets: 1
      path: kernel
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 4.6%
      digest: ea66fd8a
    - run: osu_latency on 1 x 2 by socket
      nodes: 1
      per_node: 2
      sockets: 2
      path: kernel
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 2.9%
      digest: 1b825501
    - run: osu_bw on 1 x 2 by socket
      nodes: 1
      per_node: 2
      sockets: 2
      path: kernel
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 6.1%
      digest: eacc6873
  hardware:
    nodes.processor: server-2007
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
    - nodes.memory.same_cache.latency
    - nodes.memory.same_cache.rate
    - network.adapter.message_gap
    - network.adapter.stream_rate
    - mpi.collective_overhead
  at_bound: []
  relative_uncertainty:
    nodes.bus.efficiency: 0.016
    nodes.memory.copy_rate: 0.678
    nodes.memory.uncached_copy_rate: 0.040
    nodes.memory.arrival_copy_rate: 0.223
    nodes.memory.snoop_rate: 0.102
    nodes.memory.bandwidth: 0.038
    nodes.memory.same_socket.latency: 0.400
    nodes.memory.same_socket.rate: 0.122
    nodes.memory.cross_socket.latency: 0.104
    nodes.memory.cross_socket.rate: 0.058
    nodes.kernel.cross_copy_call: 0.249
    nodes.kernel.cross_copy_rate: 0.015
    network.adapter.latency: 0.306
    network.adapter.request_time: 0.022
    network.adapter.fetch_time: 0.761
    network.adapter.read_time: 0.828
    network.adapter.inline_rate: 1.032
    mpi.call_overhead: 1.061
    mpi.send_overhead: 1.061
    mpi.receive_overhead: 1.045
    mpi.rendezvous_overhead: 1.082
    mpi.channel_overhead: 1.099
    mpi.shm.send_overhead: 0.056
    mpi.shm.receive_overhead: 0.149
    mpi.shm.rendezvous_overhead: 0.202
    mpi.shm.inline_penalty: 0.087
  directions:
    - 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.099 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 0 0 0.006 0 -0.003 -0.294 0.004 0 0.152 -0.19 1.029 0 0 0 0 0
    - 0 0 0 0 -0.001 0 0 0 0 0 0 0 -0.021 -0.001 0 -0.045 0.004 0 0.779 -0.724 -0.261 0 0 0 0 0
    - 0 0.001 0 0.001 -0.002 0 0 0 0 0 0 0 -0.275 0.001 -0.028 0.316 0.097 0 0.694 0.693 0.117 0 0 0 0 0
    - 0 0 0 0 0 0 -0.061 -0.011 -0.011 -0.004 0.018 0 0 0 0 0 0 1.06 0 0 0 0 -0.05 0.017 -0.003 -0.005
    - 0 0.008 0 -0.005 0.001 0 0 0 0 0 0 0 0.072 -0.001 -0.247 -0.104 1.011 0 -0.044 -0.026 -0.033 0 0 0 0 0
    - 0.003 -0.009 0 -0.039 0.003 0 0 0 0 0 0 0 0.061 0 -0.4 0.607 -0.044 0 -0.094 -0.194 0.15 0 0 0 0 0
    - 0.002 0.042 0 0.04 -0.006 0 0 0 0 0 0 0 0.015 0 0.597 0.343 0.177 0 -0.055 -0.111 0.086 0 0 0 0 0
    - 0 0.676 0 -0.148 0.004 0 0 0 0 0 0 0 -0.002 0 -0.024 -0.014 -0.013 0 0.002 0.004 -0.003 0 0 0 0 0
    - 0 0 0 0 0 0 0.389 0.086 0.08 0.025 0.078 0 0 0 0 0 0 0.025 0 0 0 0 0.002 -0.135 -0.054 0.035
    - 0 0 0 0 0 0 -0.06 -0.015 -0.009 -0.002 0.233 0.001 0 0 0 0 0 -0.009 0 0 0 0 0 0.018 -0.189 -0.005
    - -0.001 0.033 0 0.153 -0.048 0 0 0 0 0 0 0 0.028 -0.003 -0.012 0.002 -0.004 0 0.005 0.005 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.008 0.073 -0.042 -0.02 0 0 0 0 0 0 0 0 0 0 0 0 -0.002 0.04 -0.003 -0.01
    - -0.002 0.005 0 0.025 0.09 0 0 0 0 0 0 0 0.009 0.001 -0.001 0.001 -0.001 0 0.002 0.002 0 0 0 0 0 0
    - 0.001 -0.003 0 -0.017 -0.004 0 0 0 0 0 0 0 0.084 -0.01 0.004 0.001 -0.004 0 0.018 0.016 0 0 0 0 0 0
    - 0 0 0 0 0 0 -0.016 0.026 0.011 0.028 0.001 0 0 0 0 0 0 0 0 0 0 0 -0.004 0.001 0.001 0.073
    - 0 0 0 0 0 0 -0.014 0.029 0.044 0.024 -0.007 -0.001 0 0 0 0 0 0 0 0 0 0 0.003 0 -0.008 -0.029
    - 0 0 0 0 0 0 -0.003 0.005 0.005 0.002 0.036 0.006 0 0 0 0 0 -0.001 0 0 0 0 -0.002 0 0.044 -0.005
    - 0 0 0 0 0 0 0.015 -0.015 0.007 0.017 0.001 0 0 0 0 0 0 0 0 0 0 0 -0.015 0.04 0.001 0
    - 0 0 0.04 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0.038 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.001 -0.001 -0.017 0.025 0 0 0 0 0 0 0 0 0 0 0 0 0.009 -0.005 0 -0.006
    - 0.004 0 0 0 0 0 0 0 0 0 0 0 0.002 0.019 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.002 -0.001 0.003 -0.002 0 0.001 0 0 0 0 0 0.001 0 0 0 0 0.018 0.006 0.001 0.002
    - 0.014 0 0 0 0 0 0 0 0 0 0 0 -0.001 -0.003 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 -0.001 0.013 0 0 0 0 0 0 0 0 0 0 -0.001 0 -0.001 0
