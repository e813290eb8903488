format: 1
description: Mellanox ConnectX-3, FDR or 40 Gb/s
transports: [infiniband, roce]
suits: {transports: [infiniband], links: [fdr10, fdr], up_to: 56Gb/s}
values:
  - assumed: the usual setting
    network.adapter.mtu: 4096
  - assumed: typical of its generation
    network.adapter:
      latency: 300ns
      request_time: 50ns
      message_gap: 28ns
      fetch_time: 400ns
      read_time: 200ns
      stream_rate: 7GB/s
      inline_rate: 3GB/s
      register_call: 25us
      register_page: 150ns
