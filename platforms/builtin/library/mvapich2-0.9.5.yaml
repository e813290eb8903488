format: 1
description: MVAPICH2 0.9.5 (2006), built for a small cluster
transports: [infiniband, roce]
values:
  - source: MVAPICH2 0.9.5, src/mpid/osu_ch3/channels/mrail, for EM64T and IA64
    mpi:
      collectives: mvapich2-0.9.5
      eager_limit: 6KiB
      rendezvous: put
      direct_fragment: 4MiB
      inline_limit: 128
      mtu: 2048
      send_queue: 200
      ring: {slots: 32, slot: 6KiB, after: 10, peers: 65535, credit_packets: false}
      srq: {size: 512, max: 0, limit: 30, batch: 412}
      rnr_timer: 0.64ms
      credits: 64
      credit_batch: 10
      pool: {buffer: 6KiB, size: 512, step: 128}
      registration_cache: 1000
      shm: {eager_limit: 256KiB, queue: 1MiB, rendezvous: copy}
  - assumed: a send to self is left to MPICH's ch3, which never buffers it
    mpi.self.buffered: false
  - assumed: headers, and costs on a processor of its day
    mpi:
      counted_header: 48
      header: 32
      fragment: 6096
      pipeline_depth: 64
      discards_ready: true
      call_overhead: 100ns
      send_overhead: 300ns
      receive_overhead: 250ns
      channel_overhead: 150ns
      rendezvous_overhead: 400ns
      shm: {cells: 16384, send_overhead: 120ns, receive_overhead: 140ns}
names:
  RDMA_IBA_EAGER_THRESHOLD: mpi.eager_limit
  RDMA_VBUF_TOTAL_SIZE: mpi.pool.buffer
  NUM_RDMA_BUFFER: mpi.ring.slots
  RDMA_POLLING_SET_THRESHOLD: mpi.ring.after
  RDMA_PREPOST_DEPTH: mpi.credits
  RDMA_DEFAULT_MAX_WQE: mpi.send_queue
  RDMA_NDREG_ENTRIES: mpi.registration_cache
  SMP_EAGERSIZE: {key: mpi.shm.eager_limit, unit: KiB}
  SMPI_LENGTH_QUEUE: {key: mpi.shm.queue, unit: MiB}
  RDMA_DEFAULT_MIN_RNR_TIMER:
    key: mpi.rnr_timer
    values: {0: 655.36ms, 1: 0.01ms, 2: 0.02ms, 3: 0.03ms, 4: 0.04ms, 5: 0.06ms, 6: 0.08ms, 7: 0.12ms,
      8: 0.16ms, 9: 0.24ms, 10: 0.32ms, 11: 0.48ms, 12: 0.64ms, 13: 0.96ms, 14: 1.28ms, 15: 1.92ms,
      16: 2.56ms, 17: 3.84ms, 18: 5.12ms, 19: 7.68ms, 20: 10.24ms, 21: 15.36ms, 22: 20.48ms,
      23: 30.72ms, 24: 40.96ms, 25: 61.44ms, 26: 81.92ms, 27: 122.88ms, 28: 163.84ms,
      29: 245.76ms, 30: 327.68ms, 31: 491.52ms}
