format: 1
description: Mellanox ConnectX-4 Lx, 25 to 50 Gb/s Ethernet, used through TCP
transports: [tcp]
suits: {transports: [tcp], up_to: 50Gb/s}
values:
  - assumed: adaptive moderation, and a card that keeps up with its ports
    network.tcp.card:
      latency: 4us
      rate: 30GB/s
      queues: 16
      interrupt_gap: 4us
      bulk_interrupt_gap: 64us
      bulk_size: 256KiB
