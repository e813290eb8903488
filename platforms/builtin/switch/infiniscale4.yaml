format: 1
description: InfiniScale IV, QDR, 36 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [qdr], up_to: 32Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 100ns
      buffer: 64KiB
      forwarding: cut-through
