format: 1
description: AWS Elastic Fabric Adapter at 200 to 400 Gb/s, as in hpc7g and hpc7a
extends: efa
suits: {transports: [efa], up_to: 400Gb/s}
values:
  - assumed: a later card, with RDMA read, a little less latency and twice the packet rate
    mpi.provider: efa-rdma
    network.adapter: {latency: 11us, request_time: 300ns, message_gap: 50ns, store_rate: 5GB/s}
