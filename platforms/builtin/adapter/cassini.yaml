format: 1
description: HPE Cassini, the card of Slingshot 11, 200 Gb/s
transports: [slingshot]
suits: {transports: [slingshot], up_to: 200Gb/s}
values:
  - source: github.com/HewlettPackard, shs-docs and shs-cxi-driver
    mpi.provider: cxi
    network.adapter: {mtu: 2048, packet_overhead: 64}
  - assumed: published MPI figures as recalled, which are about 2 us through one switch and 24 GB/s
    network.adapter:
      latency: 750ns
      request_time: 30ns
      message_gap: 15ns
      fetch_time: 250ns
      read_time: 100ns
      stream_rate: 27GB/s
      inline_rate: 6GB/s
      register_call: 3us
      register_page: 50ns
