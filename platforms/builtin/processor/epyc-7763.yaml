format: 1
description: "AMD EPYC 7763 (Milan): 64 cores on 8 dies, 8 channels of DDR4-3200"
extends: epyc-7742
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.45, flops_per_cycle: 16}
  - source: LUMI's user guide and training materials; STREAM on a sibling part in Azure's HBv3 documentation
    nodes.processor.cores_per_cache: 8
    nodes.memory: {cache: 32MiB, bandwidth: 170GB/s, die_read: 51.2GB/s, die_write: 25.6GB/s}
  - source: twice the time of one line in github.com/nviennot/core-to-core-latency, on the EPYC 7R13
    nodes.memory: {same_cache.latency: 46ns, same_socket.latency: 215ns, cross_socket.latency: 395ns}
  - assumed: four links between the sockets, and typical rates of one core
    nodes.memory: {uncached_copy_rate: 15GB/s, socket_link: 50GB/s}
    nodes.kernel: {cross_copy_rate: 17GB/s, contended_pin: 320ns}
  - calibration: the share of the links' rate that an EPYC 7742 reaches
    case: slingshot-archer2-2020
    nodes.memory.socket_link: 24GB/s
