format: 1
description: Mellanox ConnectX and ConnectX-2, DDR or QDR
transports: [infiniband, roce]
suits: {transports: [infiniband], links: [qdr], up_to: 32Gb/s}
values:
  - assumed: the usual setting
    network.adapter.mtu: 2048
  - assumed: typical of its generation
    network.adapter:
      latency: 550ns
      request_time: 100ns
      message_gap: 100ns
      fetch_time: 400ns
      read_time: 500ns
      stream_rate: 4GB/s
      inline_rate: 1.5GB/s
      register_call: 40us
      register_page: 250ns
