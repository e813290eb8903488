format: 1
description: Intel X520 (82599), 10 Gb/s Ethernet
transports: [tcp]
suits: {transports: [tcp], up_to: 10Gb/s}
values:
  - assumed: adaptive moderation from 100,000 interrupts a second down to about 10,000
    network.tcp.card:
      latency: 7us
      rate: 6GB/s
      queues: 16
      interrupt_gap: 10us
      bulk_interrupt_gap: 100us
      bulk_size: 64KiB
