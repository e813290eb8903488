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
  - assumed: UCX's estimate
    network.adapter.reconnect_time: 60ns
  - calibration: what a step of a short collective on ConnectX-5 costs more at 128 ranks than at 32
    case: edr-dual-abci-2021
    network.adapter.reconnect_time: 300ns
  - calibration: >-
      the steps of rings and trees on 32 nodes. These were scattered over a fat tree, whose further
      switches are assumed to have taken 300 ns of each step
    case: ndr-marenostrum5-2025
    network.adapter: {latency: 550ns, fetch_time: 300ns}
