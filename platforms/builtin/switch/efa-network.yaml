format: 1
description: A switch of the network beneath AWS's EFA, of which little is published
transports: [efa]
suits: {transports: [efa], up_to: 400Gb/s}
values:
  - assumed: a data-centre Ethernet switch with its cables, and congestion control that keeps its queues from overflowing
    network.switch:
      latency: 1us
      buffer: 2MiB
      congestion_window: 768KiB
      forwarding: cut-through
