format: 1
description: A 200 or 400 Gb/s data-centre switch
transports: [tcp, roce]
suits: {transports: [tcp, roce], up_to: 400Gb/s}
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 600ns
      buffer: 4MiB
      forwarding: cut-through
  - assumed: the usual pause threshold of a lossless priority
    transports: [roce]
    network.switch.buffer: 512KiB
