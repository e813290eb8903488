format: 1
description: "Intel Xeon Platinum 8124M (Skylake): 18 cores, 6 channels of DDR4-2666"
extends: xeon-gold-6142
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 3.0, flops_per_cycle: 32}
  - assumed: as recalled, with three UPI links
    nodes.cores_per_socket: 18
    nodes.processor: {cores: 18}
    nodes.memory: {cache: 43MiB, socket_link: 25GB/s}
  - assumed: only EC2 has this processor, and so its card is EC2's
    transports: [tcp]
    network.adapter: ena
  - calibration: a send through a guest's kernel, from a linear bcast
    case: tcp-c5n-ompi-2019
    network.tcp.send_time: 3us
