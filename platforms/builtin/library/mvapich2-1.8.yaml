format: 1
description: MVAPICH2 1.8 (2012)
transports: [infiniband, roce]
values:
  - source: MVAPICH2 1.8, src/mpid/ch3/channels/mrail, for InfiniHost III and Harpertown
    mpi:
      collectives: mvapich2
      eager_limit: 16KiB
      rendezvous: put
      copy_below: 4KiB
      direct_fragment: 4MiB
      inline_limit: 168
      mtu: 2048
      send_queue: 64
      overflow_limit: 5
      coalesce_from: 6
      discards_ready: true
      poll_batch: 1
      ring: {slots: 16, slot: 16KiB, after: 10, peers: 64, credit_packets: false}
      srq: {size: 256, max: 4096, limit: 30, batch: 100}
      rnr_timer: 0.64ms
      credits: 64
      credit_batch: 10
      pool: {buffer: 16KiB, size: 512, step: 256}
      registration_cache: 1100
      shm: {eager_limit: 32KiB, queue: 256KiB, rendezvous: copy}
  - assumed: a send to self is left to MPICH's ch3, which never buffers it
    mpi.self.buffered: false
  - assumed: headers, and costs on a processor of its day
    mpi:
      counted_header: 48
      header: 32
      fragment: 16336
      pipeline_depth: 32
      buffers_backlog: true
      call_overhead: 50ns
      send_overhead: 150ns
      receive_overhead: 120ns
      channel_overhead: 100ns
      rendezvous_overhead: 250ns
      shm: {fragment: 8KiB, cells: 4096, send_overhead: 60ns, receive_overhead: 70ns}
names:
  MV2_USE_SHARED_MEM: {key: mpi.on_node, values: {0: network, 1: shared-memory}}
  MV2_IBA_EAGER_THRESHOLD: mpi.eager_limit
  MV2_VBUF_TOTAL_SIZE: mpi.pool.buffer
  MV2_NUM_RDMA_BUFFER: mpi.ring.slots
  MV2_USE_RDMA_FAST_PATH: {key: mpi.ring.slots, values: {0: 0, 1: 16}}
  MV2_RDMA_FAST_PATH_BUF_SIZE: mpi.ring.slot
  MV2_POLLING_SET_THRESHOLD: mpi.ring.after
  MV2_SRQ_SIZE: mpi.srq.size
  MV2_USE_SRQ: {key: mpi.srq.size, values: {0: 0, 1: 256}}
  MV2_SRQ_MAX_SIZE: mpi.srq.max
  MV2_SRQ_LIMIT: mpi.srq.limit
  MV2_PREPOST_DEPTH: mpi.credits
  MV2_DEFAULT_MAX_SEND_WQE: mpi.send_queue
  MV2_RNDV_EXT_SENDQ_SIZE: mpi.overflow_limit
  MV2_COALESCE_THRESHOLD: mpi.coalesce_from
  MV2_USE_COALESCE: {key: mpi.coalesce_from, values: {0: 0, 1: 6}}
  MV2_RNDV_PROTOCOL: {key: mpi.rendezvous, values: {RPUT: put, RGET: get, R3: copy}}
  MV2_R3_THRESHOLD: mpi.copy_below
  MV2_NDREG_ENTRIES: mpi.registration_cache
  MV2_USE_LAZY_MEM_UNREGISTER: {key: mpi.registration_cache, values: {0: 0, 1: 1100}}
  MV2_USE_BLOCKING: {key: mpi.wait, values: {0: spin, 1: block}}
  MV2_MAX_INLINE_SIZE: mpi.inline_limit
  MV2_SMP_EAGERSIZE: mpi.shm.eager_limit
  MV2_SMPI_LENGTH_QUEUE: mpi.shm.queue
  MV2_DEFAULT_MIN_RNR_TIMER:
    key: mpi.rnr_timer
    values: {0: 655.36ms, 1: 0.01ms, 2: 0.02ms, 3: 0.03ms, 4: 0.04ms, 5: 0.06ms, 6: 0.08ms, 7: 0.12ms,
      8: 0.16ms, 9: 0.24ms, 10: 0.32ms, 11: 0.48ms, 12: 0.64ms, 13: 0.96ms, 14: 1.28ms, 15: 1.92ms,
      16: 2.56ms, 17: 3.84ms, 18: 5.12ms, 19: 7.68ms, 20: 10.24ms, 21: 15.36ms, 22: 20.48ms,
      23: 30.72ms, 24: 40.96ms, 25: 61.44ms, 26: 81.92ms, 27: 122.88ms, 28: 163.84ms,
      29: 245.76ms, 30: 327.68ms, 31: 491.52ms}
