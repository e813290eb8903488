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
      latency: 14.5us
      request_time: 800ns
      message_gap: 100ns
      fetch_time: 500ns
      read_time: 1us
      stream_rate: 25GB/s
      store_rate: 6GB/s
      puts: false
      gets: false
      register_call: 30us
      register_page: 100ns
  - calibration: its latency, its bandwidth one way and both ways, and the message rate of 36 pairs
    case: efa-c5n-impi-2019
    network.adapter:
      latency: 12.2us
      request_time: 970ns
      receive_time: 700ns
      message_gap: 178ns
      store_rate: 2.8GB/s
