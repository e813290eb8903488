format: 1
description: ConnectX-4 and its successors on InfiniBand, used through TCP (enhanced IP over InfiniBand)
extends: ipoib
suits: {transports: [tcp], links: [edr, hdr, ndr, xdr]}
values:
  - assumed: the queues and the adaptive moderation of connectx6-dx, whose driver it shares
    network.tcp.card: {latency: 3us, queues: 32, bulk_interrupt_gap: 64us, bulk_size: 1MiB}
