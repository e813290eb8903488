format: 1
description: libfabric's cxi, for Slingshot 11, whose card matches messages and reads long ones
transports: [slingshot]
suits: {transports: [slingshot], up_to: 200Gb/s}
values:
  - source: libfabric's fi_cxi(7)
    mpi:
      matching: adapter
      eager_limit: 16384
      eager_margin: 2049
      rendezvous: get
      rendezvous_data: 2048
  - assumed: the three buffers of 12 MiB that fi_cxi(7) gives for unexpected data, at 8K a message
    mpi: {holds_unexpected: true, pool: {buffer: 8KiB, size: 512, step: 1536}, srq.size: 4096}
  - assumed: >-
      as recalled, 192 bytes go inside a command and more from the user's buffer, and each rank uses
      one card; costs on a processor of its day
    mpi:
      header: 0
      inline_limit: 192
      zero_copy_from: 193
      blocking_zero_copy_from: 193
      max_rails: 1
      send_queue: 1024
      rnr_timer: 50us
      send_overhead: 220ns
      receive_overhead: 220ns
      channel_overhead: 10ns
      rendezvous_overhead: 150ns
names:
  FI_CXI_RX_MATCH_MODE: {key: mpi.matching, values: {hardware: adapter, hybrid: adapter, software: software}}
  FI_CXI_RDZV_THRESHOLD: mpi.eager_limit
  FI_CXI_RDZV_GET_MIN: mpi.eager_margin
  FI_CXI_RDZV_EAGER_SIZE: mpi.rendezvous_data
  FI_CXI_DEFAULT_TX_SIZE: mpi.send_queue
  FI_MR_CACHE_MAX_COUNT: mpi.registration_cache
