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
    nodes.bus.efficiency: 1
    nodes.memory.copy_rate: 10.95GB/s
    nodes.memory.uncached_copy_rate: 1.621GB/s
    nodes.memory.arrival_copy_rate: 1.146GB/s
    nodes.memory.bandwidth: 4.832GB/s
    nodes.memory.same_socket.latency: 85.18ns
    nodes.memory.same_socket.rate: 6.407GB/s
    nodes.memory.cross_socket.latency: 315.5ns
    nodes.memory.cross_socket.rate: 1.126GB/s
    nodes.kernel.cross_copy_call: 1.178us
    nodes.kernel.cross_copy_rate: 5.993GB/s
  adapter:
    name: infinihost3
    network.adapter.latency: 845.7ns
    network.adapter.request_time: 1.397us
    network.adapter.fetch_time: 341.3ns
    network.adapter.read_time: 1.265us
    network.adapter.stream_rate: 1.53GB/s
    network.adapter.inline_rate: 1.025GB/s
  library:
    name: openmpi-4.0
    mpi.call_overhead: 30.55ns
    mpi.send_overhead: 143.8ns
    mpi.receive_overhead: 137.2ns
    mpi.rendezvous_overhead: 287.6ns
    mpi.channel_overhead: 92.61ns
    mpi.shm.send_overhead: 174.8ns
    mpi.shm.receive_overhead: 194.4ns
    mpi.shm.rendezvous_overhead: 911.6ns
    mpi.shm.inline_penalty: 2.066
fitted_to:
  source: ddr-lcc2-2019; LCC2 at the University of Innsbruck, in github.com/Buchenherz/uibk_parsys_19 (commit ccd452be, proseminar/01/benchmark), no licence stated
  median_error: 2.6%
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
      median_error: 1.3%
      digest: b65d6a32
    - run: osu_latency on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 3.0%
      digest: 58006fce
    - run: osu_bw on 1 x 2
      nodes: 1
      per_node: 2
      sizes: 23 from 1 B to 4 MiB
      repeats: 1
      median_error: 4.2%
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
      median_error: 5.3%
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
    - mpi.collective_overhead
  relative_uncertainty:
    nodes.bus.efficiency: 0.049
    nodes.memory.copy_rate: 0.651
    nodes.memory.uncached_copy_rate: 0.050
    nodes.memory.arrival_copy_rate: 0.071
    nodes.memory.bandwidth: 0.405
    nodes.memory.same_socket.latency: 0.250
    nodes.memory.same_socket.rate: 0.145
    nodes.memory.cross_socket.latency: 0.091
    nodes.memory.cross_socket.rate: 0.067
    nodes.kernel.cross_copy_call: 0.266
    nodes.kernel.cross_copy_rate: 0.017
    network.adapter.latency: 0.276
    network.adapter.request_time: 0.026
    network.adapter.fetch_time: 0.562
    network.adapter.read_time: 0.801
    network.adapter.stream_rate: 0.018
    network.adapter.inline_rate: 1.061
    mpi.call_overhead: 0.725
    mpi.send_overhead: 1.072
    mpi.receive_overhead: 1.062
    mpi.rendezvous_overhead: 1.085
    mpi.channel_overhead: 1.097
    mpi.shm.send_overhead: 0.135
    mpi.shm.receive_overhead: 0.128
    mpi.shm.rendezvous_overhead: 0.231
    mpi.shm.inline_penalty: 0.107
  directions:
    - 0 -0.001 0 0.001 0 0 0 0 0 0 0 -0.002 0 0.001 0.011 0 0 0 0.41 -0.418 -0.266 0.89 0 0 0 0
    - -0.001 -0.005 0 0.003 0 0 0 0 0 0 0 0.031 -0.001 0.004 -0.247 0 -0.012 0 -0.147 -0.038 0.998 0.351 0 0 0 0
    - 0.003 0.026 0 -0.014 0 0 0 0 0 0 0 -0.043 0.001 -0.021 -0.083 0 0.033 0.001 0.759 -0.526 0.256 -0.519 0 0 0 0
    - -0.003 -0.027 0 0.014 0 -0.001 0 0 0 0 0 -0.233 0.004 -0.003 0.213 0 0.139 -0.004 0.608 0.803 0.134 0.134 0.001 0.001 0 0
    - 0 0.003 0 -0.001 0 0 0 0 0 0 0 0.078 -0.001 -0.127 -0.089 0 1.048 0.001 -0.089 -0.065 -0.028 0.003 0 0 0 0
    - 0.002 -0.037 0 -0.003 0 0.15 0.054 0.045 0.017 0.009 0 0 0 -0.034 0.448 0.002 0.026 0.58 -0.053 -0.098 0.099 0.002 -0.086 -0.091 0.002 0.022
    - 0.003 -0.039 0 -0.003 0 -0.112 -0.041 -0.033 -0.013 -0.006 0 0.042 -0.001 -0.051 0.562 0.003 0.03 -0.431 -0.062 -0.121 0.124 0.002 0.064 0.068 -0.001 -0.017
    - -0.013 0.63 0 -0.007 0 0.001 0 0 0 0 0 -0.008 -0.001 0.179 0.058 0 0.025 0.002 -0.008 0.003 0.013 0.009 0 0 0 0
    - 0.025 -0.151 0 0.01 0 -0.001 -0.001 0 0 0 0 -0.032 0.002 0.514 0.024 0 0.065 -0.005 -0.007 -0.025 0.005 -0.008 0.001 0.001 0 0
    - 0 0 -0.035 0 0.405 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0.007 0.003 0.004 0.001 0.262 0.001 0 0 0 0 0 0 -0.006 0 0 0 0 0 -0.001 -0.225 0
    - 0 0 0 0 0 0.158 0.103 0.011 0.001 0 0 0.003 0 0 0 0 0 -0.055 0 0 0 0 -0.03 0.009 0.009 0.024
    - 0.015 0 0 -0.001 0 -0.011 -0.02 0.004 0.021 0.009 0.001 0.031 -0.002 0.002 0 0 -0.001 -0.002 0.005 0.005 0 0 -0.041 0.019 0.01 0.086
    - 0.043 0.001 0 -0.003 0 0.004 0.006 -0.001 -0.007 -0.003 0 0.09 -0.007 0.005 0.001 0 -0.004 0.004 0.016 0.015 0 0 0.014 -0.007 -0.003 -0.029
    - 0.08 0.002 0 -0.033 0 -0.002 0.005 -0.001 0.001 -0.001 0 -0.036 0.011 -0.005 -0.001 0 0.001 -0.001 -0.006 -0.005 0 0.001 0.004 -0.002 -0.001 0.003
    - -0.006 0 0 0.003 0 -0.025 0.051 -0.012 0.021 -0.011 -0.001 0.003 -0.001 0 0 0 0 0.004 0.001 0 0 0 0.052 -0.028 -0.013 0.038
    - 0 0 0 0 0 0.028 -0.042 0.043 0.033 -0.008 -0.001 -0.001 0 0 0 0 0 -0.009 0 0 0 0 0.026 -0.035 -0.008 0.005
    - 0 0 0 0 0 -0.024 0.029 0.049 0.028 0 0 0 0 0 0 0 0 0 0 0 0 0 -0.017 0.017 0.001 -0.018
    - 0 0 0 0 0 -0.002 0.003 0.002 0.004 0.041 0.007 0 0 0 0 0 0 -0.001 0 0 0 0 0.012 -0.011 0.048 -0.002
    - 0.02 0.002 0 0.058 0 0 0 0 0 0 0 -0.007 0.004 -0.002 0 0 0 0 -0.001 -0.002 0 0 0 0 0 0
    - 0 0 0 0 0 0.005 -0.004 -0.022 0.034 0 0 0 0 0 0 0 0 0.002 0 0 0 0 0.001 0.013 0 -0.01
    - 0 0 0.035 0 0.003 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0.004 -0.002 0.005 -0.004 0.001 0.001 0 0 0 0 0 0 0.004 0 0 0 0 0.015 0.019 0.001 0.004
    - -0.002 0 0 -0.001 0 0 0 0 0 0 0 0.002 0.022 0 0 0.004 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 0 0 0 -0.003 0 0 0.017 0 0 0 0 0 0 0 0 0 0
    - 0 0 0 0 0 0 0 0 0 -0.001 0.016 0 0 0 0 0 0 0 0 0 0 0 -0.001 0 -0.001 0
