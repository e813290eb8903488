format: 1
description: Switch-IB, EDR, 36 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [edr], up_to: 100Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 90ns
      buffer: 128KiB
      forwarding: cut-through
