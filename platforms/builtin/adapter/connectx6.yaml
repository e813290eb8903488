format: 1
description: Mellanox ConnectX-6, HDR or 200 Gb/s
transports: [infiniband, roce]
suits: {transports: [infiniband, roce], links: [hdr], up_to: 200Gb/s}
values:
  - assumed: the usual setting
    network.adapter.mtu: 4096
  - assumed: typical of its generation
    network.adapter:
      latency: 280ns
      request_time: 20ns
      message_gap: 5ns
      fetch_time: 150ns
      read_time: 100ns
      inline_receive: 32
      scatter_time: 120ns
      stream_rate: 27GB/s
      inline_rate: 6GB/s
      register_call: 12us
      register_page: 80ns
  - assumed: UCX's estimate
    network.adapter.reconnect_time: 60ns
  - calibration: what a step of a short collective on ConnectX-5 costs more at 128 ranks than at 32
    case: edr-dual-abci-2021
    network.adapter.reconnect_time: 300ns
