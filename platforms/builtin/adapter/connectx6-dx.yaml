format: 1
description: NVIDIA ConnectX-6 Dx and its successors, 100 to 400 Gb/s Ethernet, used through TCP
extends: connectx4-lx
suits: {transports: [tcp], up_to: 400Gb/s}
values:
  - assumed: a card that keeps up with its ports
    network.tcp.card: {latency: 3us, rate: 200GB/s, queues: 32, bulk_size: 1MiB}
