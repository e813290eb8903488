format: 1
description: Intel I350, gigabit Ethernet on PCIe
transports: [tcp]
suits: {transports: [tcp], up_to: 2.5Gb/s}
values:
  - assumed: a server's on-board port, whose driver allows 20,000 interrupts a second once frames are full
    network.tcp.card:
      latency: 18us
      rate: 700MB/s
      queues: 8
      interrupt_gap: 14us
      bulk_interrupt_gap: 50us
      bulk_size: 1400
