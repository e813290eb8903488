format: 1
description: MVAPICH 0.9.7 (2006), inferred from MVAPICH 1.2 and its changelog
transports: [infiniband, roce]
values:
  - source: MVAPICH 1.2, mpid/ch_gen2, for InfiniHost III DDR on x86-64
    mpi:
      eager_limit: 9KiB
      rendezvous: put
      copy_below: 2KiB
      direct_fragment: 4MiB
      inline_limit: 128
      mtu: 2048
      send_queue: 64
      holds_unexpected: true
      poll_batch: 0
      ring: {slots: 32, slot: 9KiB, after: 1, peers: 64, credit_packets: false}
      rnr_timer: 0.64ms
      credits: 64
      credit_batch: 10
      pool: {buffer: 9KiB, step: 128}
      registration_cache: 1000
      shm: {eager_limit: 32KiB, queue: 128KiB, fragment: 8KiB, cells: 4096, rendezvous: copy}
  - source: MVAPICH's changelog, which dates the throttle on senders and a growing SRQ after 0.9.7
    mpi: {overflow_limit: 0, coalesce_from: 0, srq.max: 0}
  - source: MVAPICH2 0.9.5, of the same year; it refills the SRQ when 100 buffers are left
    mpi.srq: {size: 512, limit: 30, batch: 412}
  - source: MVAPICH2 0.9.5, where a send waits for room in the send queue; in MVAPICH 1.2 it does not
    mpi.buffers_backlog: false
  - assumed: the first 512 buffers all go to the SRQ, which leaves one step of growth to spare
    mpi.pool.size: 128
  - assumed: the documented use of VIADEV_ADAPTIVE_ENABLE_LIMIT, by which larger jobs earn their rings
    from_ranks: 32
    mpi.ring.after: 10
  - assumed: headers, the rules of the MPICH beneath it, and costs on a processor of its day
    mpi:
      collectives: mpich-1.2
      counted_header: 48
      header: 32
      fragment: 9168
      pipeline_depth: 56
      call_overhead: 80ns
      send_overhead: 250ns
      receive_overhead: 200ns
      channel_overhead: 150ns
      rendezvous_overhead: 400ns
      shm: {inline_limit: 256, send_overhead: 100ns, receive_overhead: 120ns}
names:
  VIADEV_RENDEZVOUS_THRESHOLD: mpi.eager_limit
  VIADEV_VBUF_TOTAL_SIZE: mpi.pool.buffer
  VIADEV_NUM_RDMA_BUFFER: mpi.ring.slots
  VIADEV_ADAPTIVE_RDMA_THRESHOLD: mpi.ring.after
  VIADEV_ADAPTIVE_RDMA_LIMIT: mpi.ring.peers
  VIADEV_SRQ_SIZE: mpi.srq.size
  VIADEV_USE_SRQ: {key: mpi.srq.size, values: {0: 0, 1: 512}}
  VIADEV_SRQ_MAX_SIZE: mpi.srq.max
  VIADEV_SRQ_LIMIT: mpi.srq.limit
  VIADEV_PREPOST_DEPTH: mpi.credits
  VIADEV_DYNAMIC_CREDIT_THRESHOLD: mpi.credit_batch
  VIADEV_SQ_SIZE: mpi.send_queue
  VIADEV_EAGER_OK_EXT_LIMIT: mpi.overflow_limit
  VIADEV_COALESCE_THRESHOLD_SQ: mpi.coalesce_from
  VIADEV_USE_COALESCE: {key: mpi.coalesce_from, values: {0: 0, 1: 4}}
  VIADEV_RNDV_PROTOCOL: {key: mpi.rendezvous, values: {RPUT: put, RGET: get, R3: copy}}
  VIADEV_R3_THRESHOLD: mpi.copy_below
  VIADEV_NDREG_ENTRIES: mpi.registration_cache
  VIADEV_USE_DREG_CACHE: {key: mpi.registration_cache, values: {0: 0, 1: 1000}}
  VIADEV_MAX_INLINE_SIZE: mpi.inline_limit
  VIADEV_SMP_EAGERSIZE: {key: mpi.shm.eager_limit, unit: KiB}
  VIADEV_SMPI_LENGTH_QUEUE: {key: mpi.shm.queue, unit: KiB}
  VIADEV_DEFAULT_MIN_RNR_TIMER:
    key: mpi.rnr_timer
    values: {0: 655.36ms, 1: 0.01ms, 2: 0.02ms, 3: 0.03ms, 4: 0.04ms, 5: 0.06ms, 6: 0.08ms, 7: 0.12ms,
      8: 0.16ms, 9: 0.24ms, 10: 0.32ms, 11: 0.48ms, 12: 0.64ms, 13: 0.96ms, 14: 1.28ms, 15: 1.92ms,
      16: 2.56ms, 17: 3.84ms, 18: 5.12ms, 19: 7.68ms, 20: 10.24ms, 21: 15.36ms, 22: 20.48ms,
      23: 30.72ms, 24: 40.96ms, 25: 61.44ms, 26: 81.92ms, 27: 122.88ms, 28: 163.84ms,
      29: 245.76ms, 30: 327.68ms, 31: 491.52ms}
