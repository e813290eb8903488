format: 1
description: PCI, 64 bits at 66 MHz, shared by all cards and both directions
values:
  - source: width times clock
    nodes.bus: {rate: 533MB/s, shared: true}
  - assumed: bursts, arbitration and wait states that leave 75 to 82% of that
    nodes.bus: {payload: 256, overhead: 64, latency: 500ns}
    nodes.processor: server-2001
