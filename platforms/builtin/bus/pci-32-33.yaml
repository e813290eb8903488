format: 1
description: PCI, 32 bits at 33 MHz, shared by all cards and both directions
values:
  - source: width times clock
    nodes.bus: {rate: 133MB/s, shared: true}
  - assumed: bursts, arbitration and wait states that leave 75 to 82% of that
    nodes.bus: {payload: 256, overhead: 56, latency: 500ns}
    nodes.processor: server-2001
