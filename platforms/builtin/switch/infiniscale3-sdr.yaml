format: 1
description: InfiniScale III at SDR, 24 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [sdr], up_to: 8Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 200ns
      buffer: 32KiB
      forwarding: cut-through
