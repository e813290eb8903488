format: 1
description: An InfiniBand adapter up to FDR, used through TCP (IP over InfiniBand, in datagram mode)
transports: [tcp]
suits: {transports: [tcp], links: [sdr, ddr, qdr, fdr10, fdr]}
values:
  - source: Linux, Documentation/infiniband/ipoib.rst; a fabric's usual MTU of 2048, less a header of 4
    network.tcp.mtu: 2044
  - source: UCX 1.13, src/uct/ib/base, for the 36 bytes around a datagram; and that header
    network.tcp.frame_overhead: 40
  - source: Linux 6.1, drivers/infiniband/ulp/ipoib, which has one receive queue for a port
    network.tcp.card.queues: 1
  - assumed: a card that keeps up with its ports, has offloads, and holds no interrupt back for long
    network.tcp.card: {latency: 4us, interrupt_gap: 4us}
