format: 1
description: AWS Elastic Fabric Adapter at 100 Gb/s, as in c5n and hpc6a
transports: [efa]
suits: {transports: [efa], up_to: 100Gb/s}
values:
  - assumed: >-
      published figures as recalled, which are 15 to 20 us, packets of about 8K, and less than the
      link for one pair
    mpi.provider: efa
    network.adapter:
      mtu: 8928
      packet_overhead: 128
      latency: 13us
      request_time: 600ns
      message_gap: 100ns
      fetch_time: 500ns
      read_time: 1us
      stream_rate: 25GB/s
      store_rate: 3GB/s
      register_call: 30us
      register_page: 100ns
