format: 1
description: Open MPI 1.6 (2012), with the openib, tcp and sm transports
transports: [infiniband, roce, tcp]
values:
  - source: Open MPI 1.6, ompi/mca/btl/sm, btl/self and coll/tuned, whose cut-offs 4.0 returned to
    mpi:
      collectives: openmpi-4.0
      self.eager_limit: 128KiB
      shm: {eager_limit: 4KiB, fragment: 32KiB, rendezvous: copy}
  - source: measured on 4.1.4, where a send waits from 55 bytes below the limit
    mpi: {counted_header: 56, shm.counted_header: 56}
  - source: Open MPI, btl_openib_mca.c
    transports: [infiniband, roce]
    mpi:
      eager_limit: 12KiB
      fragment: 64KiB
      pipeline_depth: 4
      inline_limit: 128
      ring: {slots: 16, slot: 12KiB, after: 16}
      srq: {size: 1024, max: 0}
      rnr_timer: 61.44ms
      pool.buffer: 12KiB
  - source: Open MPI, btl_tcp_component.c
    transports: [tcp]
    mpi: {eager_limit: 64KiB, fragment: 128KiB, rendezvous: copy}
  - source: Open MPI 1.6.5, btl_tcp_component.c, which sets the buffers of every socket
    transports: [tcp]
    network.tcp: {send_buffer: 128KiB, receive_buffer: 128KiB}
  - assumed: buffers left pinned, so that a rendezvous is one get; costs of its day
    transports: [infiniband, roce]
    mpi:
      rendezvous: get
      mtu: 2048
      ring: {peers: 16, credit_packets: true}
      send_queue: 256
      pool.step: 32
      send_overhead: 200ns
      receive_overhead: 150ns
      channel_overhead: 100ns
      rendezvous_overhead: 300ns
  - assumed: costs on a processor of its day
    transports: [tcp]
    mpi: {send_overhead: 300ns, receive_overhead: 300ns}
  - assumed: queue lengths, and costs on a processor of its day
    mpi:
      call_overhead: 60ns
      shm: {queue: 256KiB, cells: 4096, inline_limit: 0, send_overhead: 80ns, receive_overhead: 80ns}
names:
  pml: {sets: {ob1: {}}}
  btl:
    transports: [infiniband, roce, tcp]
    carriers: {rdma: [openib], tcp: [tcp], shared_memory: [sm, vader],
      others: [self, smcuda, uct, ofi, usnic]}
  btl_openib_eager_limit: {key: mpi.eager_limit, transports: [infiniband, roce]}
  btl_openib_max_send_size: {key: mpi.fragment, transports: [infiniband, roce]}
  btl_openib_max_inline_data: mpi.inline_limit
  btl_openib_rdma_pipeline_frag_size: mpi.direct_fragment
  btl_openib_eager_rdma_num: mpi.ring.slots
  btl_openib_eager_rdma_threshold: mpi.ring.after
  btl_openib_max_eager_rdma: mpi.ring.peers
  btl_tcp_eager_limit: {key: mpi.eager_limit, transports: [tcp]}
  btl_tcp_max_send_size: {key: mpi.fragment, transports: [tcp]}
  btl_tcp_sndbuf: {key: network.tcp.send_buffer, transports: [tcp], words: {0: 4MiB}}
  btl_tcp_rcvbuf: {key: network.tcp.receive_buffer, transports: [tcp], words: {0: 3MiB}}
  btl_self_eager_limit: {key: mpi.self.eager_limit, words: {0: 56}}
  btl_sm_eager_limit: mpi.shm.eager_limit
  btl_sm_max_send_size: mpi.shm.fragment
  pml_ob1_recv_pipeline_depth: mpi.pipeline_depth
  mpi_leave_pinned: {key: mpi.registration_cache, values: {0: 0, 1: 1000}}
  mpi_yield_when_idle: {key: mpi.wait, values: {0: spin, 1: yield}}
  btl_openib_ib_min_rnr_timer:
    key: mpi.rnr_timer
    values: {0: 655.36ms, 1: 0.01ms, 2: 0.02ms, 3: 0.03ms, 4: 0.04ms, 5: 0.06ms, 6: 0.08ms, 7: 0.12ms,
      8: 0.16ms, 9: 0.24ms, 10: 0.32ms, 11: 0.48ms, 12: 0.64ms, 13: 0.96ms, 14: 1.28ms, 15: 1.92ms,
      16: 2.56ms, 17: 3.84ms, 18: 5.12ms, 19: 7.68ms, 20: 10.24ms, 21: 15.36ms, 22: 20.48ms,
      23: 30.72ms, 24: 40.96ms, 25: 61.44ms, 26: 81.92ms, 27: 122.88ms, 28: 163.84ms,
      29: 245.76ms, 30: 327.68ms, 31: 491.52ms}
