format: 1
description: A 10 Gb/s top-of-rack switch
transports: [tcp, roce]
suits: {transports: [tcp, roce], up_to: 20Gb/s}
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 800ns
      buffer: 1MiB
      forwarding: store-and-forward
  - assumed: the usual pause threshold of a lossless priority
    transports: [roce]
    network.switch.buffer: 128KiB
