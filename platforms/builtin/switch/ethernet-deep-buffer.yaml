format: 1
description: A chassis switch with deep buffers in external memory
transports: [tcp, roce]
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 4us
      buffer: 64MiB
      forwarding: store-and-forward
