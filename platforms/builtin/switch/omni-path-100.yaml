format: 1
description: Intel Omni-Path 100 edge switch, 48 ports of 100 Gb/s
transports: [omni-path]
suits: {transports: [omni-path], up_to: 100Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 105ns
      buffer: 128KiB
      forwarding: cut-through
