format: 1
description: "AWS Graviton3: one socket of 64 Arm cores, 8 channels of DDR5"
extends: server-2023
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.6, flops_per_cycle: 16}
  - assumed: a full slot of its generation
    nodes.bus: pcie5-x16
  - source: github.com/aws/aws-graviton-getting-started; its 32 MiB are beside 1 MiB for each core
    nodes.sockets: 1
    nodes.cores_per_socket: 64
    nodes.processor: {cores: 64}
    nodes.memory: {core_cache: 1MiB, cache: 96MiB}
  - source: twice the time of one line in github.com/nviennot/core-to-core-latency
    nodes.memory.same_socket.latency: 92ns
  - assumed: as recalled, and typical rates of one core
    nodes.memory:
      capacity: 128GiB
      copy_rate: 35GB/s
      shared_copy_rate: 28GB/s
      uncached_copy_rate: 25GB/s
      bandwidth: 260GB/s
      same_socket.rate: 16GB/s
    nodes.kernel: {cross_copy_rate: 18GB/s, contended_pin: 140ns}
