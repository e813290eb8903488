format: 1
description: PSM2, for Omni-Path 100
transports: [omni-path]
suits: {transports: [omni-path], up_to: 100Gb/s}
values:
  - source: PSM2 11.2, psm_config.h and ptl_ips/ips_proto{,_mq}.c, for a Xeon
    mpi:
      acknowledged_from: 9
      zero_copy_from: 16385
      blocking_zero_copy_from: 34001
      eager_limit: 64000
      rendezvous: put
      direct_fragment: 128KiB
      fragment: 8192
      srq.window: 64
      max_rails: 1
  - assumed: its queues, and costs on a processor of its day; the header is the packet's own
    mpi:
      header: 0
      inline_limit: 0
      pipeline_depth: 8
      send_queue: 64
      srq.size: 2048
      rnr_timer: 100us
      pool.buffer: 8KiB
      send_overhead: 150ns
      receive_overhead: 130ns
      channel_overhead: 20ns
      rendezvous_overhead: 1us
  - calibration: its sendrecv between nodes, which waits for no acknowledgement at 64 bytes
    case: omnipath-tesseract-2019
    mpi: {acknowledged_from: 65, send_overhead: 220ns, receive_overhead: 200ns}
names:
  PSM2_MQ_RNDV_HFI_THRESH: mpi.eager_limit
  PSM2_MQ_RNDV_HFI_WINDOW: mpi.direct_fragment
  PSM2_MQ_EAGER_SDMA_SZ: [mpi.zero_copy_from, mpi.blocking_zero_copy_from]
  PSM2_FLOW_CREDITS: mpi.srq.window
  PSM2_TID: {key: mpi.rendezvous, values: {0: copy, 1: put}}
  PSM2_MULTIRAIL: {key: mpi.max_rails, values: {0: 1, 1: 16, 2: 16}}
