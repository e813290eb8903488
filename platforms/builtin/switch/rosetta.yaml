format: 1
description: HPE Rosetta, the switch of Slingshot, 64 ports of 200 Gb/s
transports: [slingshot]
suits: {transports: [slingshot], up_to: 200Gb/s}
values:
  - assumed: the latency commonly quoted for the chip, and congestion control that keeps a port's queue within half a buffer
    network.switch:
      latency: 350ns
      buffer: 512KiB
      congestion_window: 192KiB
      forwarding: cut-through
