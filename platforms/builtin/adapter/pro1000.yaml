format: 1
description: Intel PRO/1000, gigabit Ethernet on PCI or PCI-X, under a kernel with no offload
transports: [tcp]
values:
  - assumed: a gigabit card of about 2002, held to 8,000 interrupts a second under load
    network.tcp.card:
      latency: 15us
      rate: 500MB/s
      segmentation_offload: false
      receive_offload: false
      queues: 1
      interrupt_gap: 15us
      bulk_interrupt_gap: 125us
      bulk_size: 3KiB
