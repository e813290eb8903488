format: 1
description: InfiniScale III at DDR, 24 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [ddr], up_to: 16Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 140ns
      buffer: 32KiB
      forwarding: cut-through
