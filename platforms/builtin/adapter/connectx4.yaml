format: 1
description: Mellanox ConnectX-4, EDR or 100 Gb/s
transports: [infiniband, roce]
suits: {transports: [roce], up_to: 50Gb/s}
values:
  - assumed: the usual setting
    network.adapter.mtu: 4096
  - assumed: typical of its generation
    network.adapter:
      latency: 300ns
      request_time: 30ns
      message_gap: 9ns
      fetch_time: 150ns
      read_time: 100ns
      inline_receive: 32
      scatter_time: 120ns
      stream_rate: 13GB/s
      inline_rate: 4GB/s
      register_call: 15us
      register_page: 100ns
  - assumed: UCX's estimate
    network.adapter.reconnect_time: 60ns
  - calibration: what a step of a short collective on ConnectX-5 costs more at 128 ranks than at 32
    case: edr-dual-abci-2021
    network.adapter.reconnect_time: 300ns
