format: 1
description: MPICH 4.3 (2025), with the ch4 device, over UCX on InfiniBand and RoCE and else over libfabric
values:
  - source: MPICH 4.2.1, src/mpid/ch4/shm; 4.3 for the size from which it uses XPMEM
    mpi:
      collectives: mpich-4
      shm: {eager_limit: 16KiB, fragment: 16KiB, cells: 64, queue: 1MiB, one_queue: true,
        inline_limit: 0, copy_below: 64KiB}
  - assumed: a build with XPMEM, headers, and costs on a processor of its day
    mpi:
      call_overhead: 30ns
      shm: {rendezvous: get, single_copy: mapped, counted_header: 64, header: 48,
        send_overhead: 50ns, receive_overhead: 50ns}
  - source: UCX 1.16, src/uct/ib and src/ucp/core/ucp_context.c
    transports: [infiniband, roce]
    mpi:
      counted_header: 1
      fragment: 8256
      send_queue: 256
      srq: {size: 4096, max: 0, window: 512}
      rnr_timer: 1ms
      max_rails: 2
      pool.buffer: 8256
  - assumed: typical outcomes of UCX's thresholds, and its costs
    transports: [infiniband, roce]
    mpi: {eager_limit: 16KiB, rendezvous: get, inline_limit: 220, zero_copy_from: 2KiB, header: 10,
      send_overhead: 70ns, receive_overhead: 50ns, rendezvous_overhead: 100ns, channel_overhead: 20ns}
  - source: libfabric's fi_rxm(7), which sends segments of 16K eagerly up to 128K
    transports: [tcp]
    mpi: {eager_limit: 128KiB, fragment: 16KiB}
  - assumed: the costs of rxm over tcp
    transports: [tcp]
    mpi: {header: 64, send_overhead: 300ns, receive_overhead: 300ns}
  - assumed: MPICH makes a sendrecv, and each send of a collective, of an isend and a wait
    transports: [slingshot, omni-path, efa]
    mpi.blocking_sendrecv: false
names:
  MPIR_CVAR_NOLOCAL: {key: mpi.on_node, values: {0: shared-memory, 1: network}}
  FI_PROVIDER:
    transports: [tcp, slingshot, omni-path, efa]
    sets: {tcp: &tcp {network.transport: tcp}, "tcp;ofi_rxm": *tcp, sockets: *tcp,
      verbs: &rxm {mpi.provider: rxm}, "verbs;ofi_rxm": *rxm, psm2: {mpi.provider: psm2},
      opx: {mpi.provider: opx}, cxi: {mpi.provider: cxi}, efa: {mpi.provider: efa}}
  UCX_TLS:   # MPICH has its own shared memory
    transports: [infiniband, roce]
    carriers:
      rdma: [ib]
      part_of_rdma: [rc, rc_v, rc_verbs, rc_x, rc_mlx5, ud, ud_v, ud_verbs, ud_x, ud_mlx5, dc, dc_x, dc_mlx5]
      tcp: [tcp]
      all: [all]
      others: [self, sm, shm, mm, posix, sysv, xpmem, cma, knem, cuda, cuda_copy, cuda_ipc, gdr_copy]
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE: [mpi.shm.eager_limit, mpi.shm.fragment]
  MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_NUM_CELLS: mpi.shm.cells
  MPIR_CVAR_CH4_IPC_XPMEM_P2P_THRESHOLD: mpi.shm.copy_below
  MPIR_CVAR_CH4_XPMEM_ENABLE:
    {key: mpi.shm.rendezvous, values: {0: copy, 1: get}, unless: MPIR_CVAR_CH4_CMA_ENABLE}
  MPIR_CVAR_CH4_CMA_ENABLE:   # in place of XPMEM, from 4.3's threshold
    - {key: mpi.shm.rendezvous, values: {1: get}, words: &off {0: unset}}
    - {key: mpi.shm.single_copy, values: {1: kernel}, words: *off}
    - {key: mpi.shm.copy_below, values: {1: 16KiB}, words: *off}
  MPIR_CVAR_ASYNC_PROGRESS: {key: mpi.progress, values: {0: in-calls, 1: async}}
  UCX_RNDV_THRESH: {key: mpi.eager_limit, transports: [infiniband, roce], words: {auto: unset}}
  UCX_ZCOPY_THRESH: {key: mpi.zero_copy_from, transports: [infiniband, roce], words: {auto: unset}}
  UCX_MAX_RNDV_RAILS: {key: mpi.max_rails, transports: [infiniband, roce]}
