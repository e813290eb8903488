format: 1
description: libfabric's opx, for CN5000 and Omni-Path 100
transports: [omni-path]
suits: {transports: [omni-path], up_to: 400Gb/s}
values:
  - source: libfabric's fi_opx(7), for a build without GPU support
    mpi: {eager_limit: 16384, fragment: 10240}
  - assumed: >-
      long messages go to registered buffers in windows; its queues, and costs on a processor of its
      day; the header is the packet's own
    mpi:
      rendezvous: put
      direct_fragment: 256KiB
      pipeline_depth: 8
      header: 0
      inline_limit: 0
      max_rails: 1
      send_queue: 64
      srq: {size: 2048, window: 128}
      rnr_timer: 100us
      pool.buffer: 10KiB
      send_overhead: 80ns
      receive_overhead: 80ns
      channel_overhead: 10ns
      rendezvous_overhead: 300ns
names:
  FI_OPX_RZV_MIN_PAYLOAD_BYTES: mpi.eager_limit
  FI_OPX_TID_DISABLE: {key: mpi.rendezvous, values: {0: put, 1: copy}}
  FI_MR_CACHE_MAX_COUNT: mpi.registration_cache
