format: 1
description: Quantum-X800, XDR, 144 ports
extends: quantum2
suits: {transports: [infiniband], links: [xdr], up_to: 800Gb/s}
values:
  - assumed: as long a buffer as Quantum-2's, whose latency it keeps, since its own is unpublished
    network.switch.buffer: 1MiB
  - source: NVIDIA's datasheet, which lists SHARP
    network.switch.reduces: true
