format: 1
description: SwitchX, FDR, 36 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [fdr10, fdr], up_to: 56Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 200ns
      buffer: 64KiB
      forwarding: cut-through
