format: 1
description: Quantum-2, NDR, 64 ports
transports: [infiniband]
suits: {transports: [infiniband], links: [ndr], up_to: 400Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and a buffer of several microseconds of its link
    network.switch:
      latency: 200ns
      buffer: 512KiB
      forwarding: cut-through
  - source: NVIDIA's datasheet, which lists SHARP
    network.switch.reduces: true
