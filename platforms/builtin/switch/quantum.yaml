format: 1
description: Quantum, HDR, 40 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [hdr], up_to: 200Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 130ns
      buffer: 256KiB
      forwarding: cut-through
  - source: NVIDIA's datasheet, which lists SHARP
    network.switch.reduces: true
