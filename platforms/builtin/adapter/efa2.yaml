format: 1
description: AWS Elastic Fabric Adapter at 200 to 400 Gb/s, as in hpc7g and hpc7a
extends: efa1
suits: {transports: [efa], up_to: 400Gb/s}
values:
  - assumed: a later card, with RDMA read, less latency and a higher packet rate
    mpi.provider: efa-rdma
    network.adapter:
      gets: true
      latency: 11us
      request_time: 400ns
      receive_time: 250ns
      message_gap: 50ns
      stream_rate: 20GB/s
