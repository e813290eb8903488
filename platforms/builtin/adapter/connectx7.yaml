format: 1
description: NVIDIA ConnectX-7, NDR or 400 Gb/s
transports: [infiniband, roce]
suits: {transports: [infiniband, roce], links: [ndr], up_to: 400Gb/s}
values:
  - assumed: the usual setting
    network.adapter.mtu: 4096
  - assumed: typical of its generation
    network.adapter:
      latency: 300ns
      request_time: 15ns
      message_gap: 3ns
      fetch_time: 150ns
      read_time: 100ns
      inline_receive: 32
      scatter_time: 120ns
      stream_rate: 54GB/s
      inline_rate: 8GB/s
      register_call: 12us
      register_page: 60ns
