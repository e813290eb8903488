format: 1
description: Open MPI 4.0 over UCX
transports: [infiniband, roce, tcp, slingshot]
values:
  - source: Open MPI 4.0, ompi/mca/coll/tuned; UCX 1.16, src/uct/sm/mm
    mpi: {collectives: openmpi-4.0, shm: {fragment: 8256, cells: 256, queue: 2MiB, one_queue: true}}
  - source: UCX 1.16, src/uct/ib and src/ucp/core/ucp_context.c
    transports: [infiniband, roce]
    mpi:
      fragment: 8256
      send_queue: 256
      srq: {size: 4096, max: 0, window: 512}
      rnr_timer: 1ms
      max_rails: 2
      pool.buffer: 8256
  - source: UCX 1.13, which prices a DC send 60 ns higher and an RC send 1 ns higher for each peer
    transports: [infiniband, roce]
    mpi.dynamic_from: 61
  - source: UCX 1.16, src/uct/tcp/tcp_iface.c
    transports: [tcp]
    mpi: {fragment: 8KiB, rendezvous: copy}
  - source: UCX 1.16, src/ucp/core/ucp_context.c; a message of the threshold itself goes by rendezvous
    mpi:
      counted_header: 1
      blocking_eager_limit: 256KiB
      shm: {counted_header: 1, blocking_eager_limit: 256KiB}
  - assumed: UCX works its other thresholds out at run time, so these are typical outcomes
    mpi:
      eager_limit: 16KiB
      shm: {eager_limit: 8256, inline_limit: 92, rendezvous: get}
  - assumed: headers, and costs on a processor of its day
    mpi:
      header: 10
      call_overhead: 30ns
      send_overhead: 70ns
      receive_overhead: 50ns
      rendezvous_overhead: 100ns
      shm: {header: 10, send_overhead: 50ns, receive_overhead: 50ns}
  - assumed: typical limits of its short and zero-copy sends
    transports: [infiniband, roce]
    mpi: {rendezvous: get, inline_limit: 220, zero_copy_from: 2KiB, channel_overhead: 20ns}
names:
  pml: {sets: {ob1: {mpi.library: openmpi-4.0}, ucx: {mpi.library: openmpi-4.0-ucx}}}
  btl: {idle: "UCX carries the messages, unless pml is ob1"}
  UCX_TLS:
    carriers:
      rdma: [ib]
      part_of_rdma: [rc, rc_v, rc_verbs, rc_x, rc_mlx5, ud, ud_v, ud_verbs, ud_x, ud_mlx5, dc, dc_x, dc_mlx5]
      tcp: [tcp]
      shared_memory: [sm, shm, mm]
      part_of_shared_memory: [posix, sysv, xpmem]
      all: [all]
      others: [self, cma, knem, cuda, cuda_copy, cuda_ipc, gdr_copy, rocm, rocm_copy, rocm_ipc]
  UCX_RNDV_THRESH: {key: [mpi.eager_limit, mpi.shm.eager_limit], words: {auto: unset}}
  UCX_RNDV_SEND_NBR_THRESH:
    key: [mpi.blocking_eager_limit, mpi.shm.blocking_eager_limit]
    words: {0: 1}
    unless: UCX_RNDV_THRESH
  UCX_ZCOPY_THRESH: {key: mpi.zero_copy_from, words: {auto: unset}}
  UCX_RNDV_SCHEME: {key: mpi.rendezvous, values: {get_zcopy: get, put_zcopy: put, am: copy}}
  UCX_MAX_RNDV_RAILS: mpi.max_rails
  UCX_IB_SEG_SIZE: {key: mpi.fragment, transports: [infiniband, roce]}
  UCX_IB_TX_QUEUE_LEN: mpi.send_queue
  UCX_IB_RX_QUEUE_LEN: mpi.srq.size
  UCX_RC_FC_WND_SIZE: mpi.srq.window
  UCX_RC_FC_ENABLE: {key: mpi.srq.window, values: {n: 0, no: 0, 0: 0, y: 512, yes: 512, 1: 512}}
  UCX_RC_RNR_TIMEOUT: mpi.rnr_timer
  UCX_TCP_TX_SEG_SIZE: {key: mpi.fragment, transports: [tcp]}
  UCX_TCP_SNDBUF: {key: network.tcp.send_buffer, transports: [tcp], words: {auto: unset}}
  UCX_TCP_RCVBUF: {key: network.tcp.receive_buffer, transports: [tcp], words: {auto: unset}}
  UCX_MM_SEG_SIZE: mpi.shm.fragment
  UCX_MM_FIFO_SIZE: mpi.shm.cells
  mpi_yield_when_idle: {key: mpi.wait, values: {0: spin, 1: yield}}
