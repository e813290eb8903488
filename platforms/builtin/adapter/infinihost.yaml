format: 1
description: Mellanox InfiniHost, SDR
transports: [infiniband]
suits: {transports: [infiniband], links: [sdr], up_to: 8Gb/s}
values:
  - source: Open MPI 4.1, mca-btl-openib-device-params.ini
    network.adapter.mtu: 1024
  - assumed: typical of its generation
    network.adapter:
      latency: 3us
      request_time: 1.2us
      fetch_time: 400ns
      read_time: 2us
      stream_rate: 1GB/s
      inline_rate: 400MB/s
      register_call: 80us
      register_page: 800ns
      message_gap: 1.2us
  - calibration: imb_exchange on four nodes
    case: sdr-topspin-2006
    network.adapter.message_gap: 2.6us
