format: 1
description: "AMD EPYC 7742 (Rome): 64 cores on 8 dies, 8 channels of DDR4-3200"
extends: server-2020
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.25, flops_per_cycle: 16}
  - assumed: a full slot of its generation
    nodes.bus: pcie4-x16
  - source: the ARCHER2 user guide; STREAM on a sibling part in Azure's HBv2 documentation
    nodes.cores_per_socket: 64
    nodes.processor: {cores: 64, cores_per_cache: 4, cores_per_die: 8, memory_domains: 4}
    nodes.memory: {cache: 16MiB, bandwidth: 175GB/s}
  - source: twice the time of one line in github.com/nviennot/core-to-core-latency
    nodes.memory: {same_cache.latency: 50ns, same_socket.latency: 240ns, cross_socket.latency: 530ns}
  - assumed: the links as recalled, and typical rates of one core
    nodes.memory:
      core_cache: 512KiB
      copy_rate: 30GB/s
      uncached_copy_rate: 11GB/s
      die_read: 47GB/s
      die_write: 23GB/s
      socket_link: 38GB/s
      same_cache.rate: 25GB/s
      same_socket.rate: 10GB/s
      cross_socket.rate: 5GB/s
    nodes.kernel.contended_pin: 350ns
  - calibration: the fitted ping-pongs, and for the link the alltoall on one node
    case: slingshot-archer2-2020
    nodes.memory:
      copy_rate: 40GB/s
      uncached_copy_rate: 15GB/s
      socket_link: 18GB/s
      same_cache.rate: 38GB/s
      same_socket.rate: 14GB/s
      cross_socket.rate: 8GB/s
