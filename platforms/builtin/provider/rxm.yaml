format: 1
description: libfabric's rxm over verbs, as on Slingshot 10
transports: [slingshot, infiniband, roce]
suits: {transports: [slingshot], up_to: 100Gb/s}
values:
  - source: libfabric's fi_rxm(7); eager to 16K, then in segments to 128K
    mpi: {eager_limit: 128KiB, fragment: 16KiB, rendezvous: get}
  - assumed: its header, its queues and what it injects as recalled, one card for each rank, and costs on a processor of its day
    mpi:
      header: 64
      inline_limit: 256
      acknowledged_from: 16321
      max_rails: 1
      send_queue: 128
      srq: {size: 4096, window: 0}
      rnr_timer: 0.64ms
      pool: {buffer: 16KiB, size: 1024}
      send_overhead: 140ns
      receive_overhead: 140ns
      channel_overhead: 30ns
      rendezvous_overhead: 300ns
  - calibration: its ping-pong from 256 KiB
    case: slingshot-archer2-2020
    transports: [slingshot]
    mpi.rendezvous_overhead: 4us
names:
  FI_OFI_RXM_SAR_LIMIT: mpi.eager_limit
  FI_OFI_RXM_BUFFER_SIZE: [mpi.fragment, mpi.pool.buffer]
  FI_OFI_RXM_USE_RNDV_WRITE: {key: mpi.rendezvous, values: {0: get, 1: put}}
  FI_OFI_RXM_MSG_TX_SIZE: mpi.send_queue
  FI_OFI_RXM_MSG_RX_SIZE: mpi.srq.size
  FI_VERBS_INLINE_SIZE: mpi.inline_limit
  FI_MR_CACHE_MAX_COUNT: mpi.registration_cache
