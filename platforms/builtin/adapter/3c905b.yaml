format: 1
description: 3Com 3C905B, Fast Ethernet on PCI; an interrupt for each frame and no offload
transports: [tcp]
suits: {transports: [tcp], up_to: 100Mb/s}
values:
  - assumed: a bus-mastering card of about 1999 with no interrupt moderation
    network.tcp.card:
      latency: 10us
      rate: 130MB/s
      segmentation_offload: false
      receive_offload: false
      queues: 1
      interrupt_gap: 1us
