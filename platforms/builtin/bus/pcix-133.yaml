format: 1
description: PCI-X, 64 bits at 133 MHz, shared by all cards and both directions
values:
  - source: width times clock
    nodes.bus: {rate: 1067MB/s, shared: true}
  - assumed: bursts, arbitration and wait states that leave 75 to 82% of that
    nodes.bus: {payload: 512, overhead: 80, latency: 500ns}
    nodes.processor: server-2004
