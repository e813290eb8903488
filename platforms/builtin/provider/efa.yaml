format: 1
description: libfabric's efa, on an instance that has no RDMA read
transports: [efa]
suits: {transports: [efa], up_to: 100Gb/s}
values:
  - source: libfabric's fi_efa(7); below 64K all packets go at once, and a longer message is cleared to send
    mpi: {eager_limit: 64KiB, counted_header: 1, rendezvous: copy}
  - assumed: a window of 32 packets and its queues as recalled, and costs on a processor of its day
    mpi:
      header: 32
      fragment: 8896
      acknowledged_from: 8897
      copy_window: 278KiB
      pipeline_depth: 128
      inline_limit: 0
      max_rails: 1
      send_queue: 512
      srq.size: 8192
      rnr_timer: 100us
      pool.buffer: 9KiB
      send_overhead: 250ns
      receive_overhead: 200ns
      channel_overhead: 30ns
      rendezvous_overhead: 400ns
  - calibration: its forced collectives, whose every step takes a round trip however short the message
    case: efa-c5n-impi-2019
    mpi.acknowledged_from: 1
names:
  FI_EFA_INTER_MAX_MEDIUM_MESSAGE_SIZE: mpi.eager_limit
  FI_EFA_INTER_MIN_READ_MESSAGE_SIZE: mpi.copy_below
  FI_EFA_USE_DEVICE_RDMA: {key: mpi.rendezvous, values: {0: copy}}
  FI_EFA_MAX_MEMCPY_SIZE: mpi.zero_copy_from
  FI_EFA_RX_SIZE: mpi.srq.size
  FI_MR_CACHE_MAX_COUNT: mpi.registration_cache
