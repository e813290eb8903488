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
    nodes.memory.copy_rate: 7.873GB/s
    nodes.memory.uncached_copy_rate: 1.609GB/s
    nodes.memory.arrival_copy_rate: 1.659GB/s
    nodes.memory.snoop_rate: 1.436GB/s
    nodes.memory.bandwidth: 4.852GB/s
    nodes.memory.same_socket.latency: 87.3ns
    nodes.memory.same_socket.rate: 6.526GB/s
    nodes.memory.cross_socket.latency: 316.4ns
    nodes.memory.cross_socket.rate: 1.146GB/s
    nodes.kernel.cross_copy_call: 1.152us
    nodes.kernel.cross_copy_rate: 5.992GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 859ns
    network.adapter.request_time: 1.387us
    network.adapter.fetch_time: 200ns
    network.adapter.read_time: 986.3ns
    network.adapter.inline_rate: 933.5MB/s
  library:
    name: openmpi-4.0
    mpi.call_overhead: 19.2ns
    mpi.send_overhead: 148ns
    mpi.receive_overhead: 130.6ns
    mpi.rendezvous_overhead: 269.3ns
    mpi.channel_overhead: 82.5ns
    mpi.shm.send_overhead: 176.4ns
    mpi.shm.receive_overhead: 203.8ns
    mpi.shm.rendezvous_overhead: 930.3ns
    mpi.shm.inline_penalty: 2.125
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
      median_error: 0.5%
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
      median_error: 2.6%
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
      median_error: 5.7%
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
    nodes.memory.copy_rate: 0.679
    nodes.memory.uncached_copy_rate: 0.037
    nodes.memory.arrival_copy_rate: 0.262
    nodes.memory.snoop_rate: 0.110
    nodes.memory.bandwidth: 0.405
    nodes.memory.same_socket.latency: 0.275
    nodes.memory.same_socket.rate: 0.167
    nodes.memory.cross_socket.latency: 0.101
    nodes.memory.cross_socket.rate: 0.073
    nodes.kernel.cross_copy_call: 0.310
    nodes.kernel.cross_copy_rate: 0.020
    network.adapter.latency: 0.276
    network.adapter.request_time: 0.030
    network.adapter.fetch_time: 0.859
    network.adapter.read_time: 0.919
    network.adapter.inline_rate: 1.058
    mpi.call_overhead: 0.999
    mpi.send_overhead: 1.072
    mpi.receive_overhead: 1.069
    mpi.rendezvous_overhead: 1.086
    mpi.channel_overhead: 1.099
    mpi.shm.send_overhead: 0.154
    mpi.shm.receive_overhead: 0.109
    mpi.shm.rendezvous_overhead: 0.255
    mpi.shm.inline_penalty: 0.121
  directions:
    - 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.099 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 0 0 0.006 0 0 -0.057 -0.002 0 -0.642 0.688 0.564 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 0 0 0.018 0 -0.002 -0.318 -0.002 0.001 0.31 -0.466 0.889 0 0 0 0 0
    - 0 0.001 0 -0.001 0 0 -0.001 0 0 0 0 0 -0.227 0.004 -0.051 0.249 0.177 -0.011 0.782 0.63 0.151 0 0 0.001 0 0
    - 0 0.004 0 -0.004 0 0 0 0 0 0 0 0 0.086 -0.002 -0.246 -0.128 1.021 0.003 -0.112 -0.075 -0.046 0 0 0 0 0
    - 0 -0.001 0 -0.006 0 0 0.06 0.019 0.019 0 0.03 -0.001 -0.019 0 0.011 0.072 0.009 0.997 -0.006 -0.016 0.019 0 -0.027 -0.101 -0.023 0.001
    - 0.003 -0.006 0 -0.033 0.001 0 -0.004 -0.001 -0.001 0 -0.002 0 0.055 -0.001 -0.331 0.76 -0.008 -0.058 -0.116 -0.21 0.2 0 0.002 0.006 0.001 0
    - 0.002 0.019 0 0.059 -0.006 0 -0.002 -0.001 -0.001 0 -0.001 0 -0.001 0 0.752 0.282 0.21 -0.033 -0.041 -0.077 0.076 0 0.001 0.003 0.001 0
    - 0 0.678 0 -0.145 0.003 0 0 0 0 0 0 0 -0.001 0 -0.004 -0.002 -0.004 0 0 0 -0.001 0 0 0 0 0
    - 0 0 0 0 0 0.405 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.051 0.024 0.015 0.005 0.304 0.001 0 0 0 0 0 -0.019 0 0 0 0 -0.025 0.003 -0.241 0.01
    - 0 0 0 0 0 0 0.258 0.129 0.055 0.019 -0.027 0 0 0 0 0 0 -0.019 0 0 0 0 -0.125 0.01 0.055 0.052
    - -0.001 0.044 0 0.205 -0.046 0 0 0 0 0 0 0 0.036 -0.003 -0.016 0.002 -0.005 0.002 0.006 0.005 0.001 0 0 0 0 0
    - 0 0 0 0 0 0 0.015 0.078 -0.039 -0.031 -0.011 -0.001 0 0 0 0 0 -0.001 0 0 0 0 0.06 -0.006 -0.015 -0.06
    - 0.001 -0.004 0 -0.019 0.004 0 0 0 0 0 0 0 0.111 -0.013 0.006 0.001 -0.005 0.002 0.02 0.017 0 0 0 0 0 0
    - 0 0 0 0 0 0 -0.026 0.049 -0.022 0.023 -0.004 0 0 0 0 0 0 0.001 0 0 0 0 0.025 -0.005 -0.006 0.087
    - -0.002 0.004 0 0.021 0.099 0 0 0 0 0 0 0 0.001 0.004 -0.001 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 -0.024 0.029 0.06 0.041 -0.01 -0.001 0 0 0 0 0 0 0 0 0 0 0.002 0.003 -0.012 -0.021
    - 0 0 0 0 0 0 -0.031 0.028 -0.006 -0.012 0.035 0.006 0 0 0 0 0 0.002 0 0 0 0 -0.03 0.017 0.043 -0.009
    - 0 0 0 0 0 0 0.016 -0.011 0.01 0.019 0.029 0.006 0 0 0 0 0 -0.002 0 0 0 0 0.039 -0.018 0.036 0
    - 0 0 0 0 0 0 0.003 -0.003 -0.026 0.036 0 0 0 0 0 0 0 0.002 0 0 0 0 -0.006 0.013 -0.001 -0.011
    - 0 0 0.037 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0.003 -0.002 0.004 -0.003 0 0.001 0 0 0 0 0 0.002 0 0 0 0 0.009 0.024 0 0.003
    - 0.006 0 0 0 -0.001 0 0 0 0 0 0 0 0.003 0.026 0 0 0 0 0 0 0 0 0 0 0 0
    - 0.019 0 0 0 0 0 0 0 0 0 0 0 -0.001 -0.004 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 -0.001 0.018 0 0 0 0 0 0 0 0 0 0 -0.001 0 -0.002 0
