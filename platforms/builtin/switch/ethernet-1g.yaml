format: 1
description: A gigabit top-of-rack switch with shallow buffers
transports: [tcp, roce]
suits: {transports: [tcp, roce], up_to: 1Gb/s}
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 3us
      buffer: 256KiB
      forwarding: store-and-forward
