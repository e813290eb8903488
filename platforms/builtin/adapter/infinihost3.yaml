format: 1
description: Mellanox InfiniHost III Lx (MT25204), SDR or DDR
transports: [infiniband]
suits: {transports: [infiniband], links: [ddr], up_to: 16Gb/s}
values:
  - source: Open MPI 4.1, mca-btl-openib-device-params.ini
    network.adapter.mtu: 2048
  - assumed: typical of its generation
    network.adapter:
      latency: 1.4us
      request_time: 450ns
      message_gap: 450ns
      fetch_time: 200ns
      read_time: 1.5us
      stream_rate: 2GB/s
      inline_rate: 1GB/s
      register_call: 60us
      register_page: 600ns
