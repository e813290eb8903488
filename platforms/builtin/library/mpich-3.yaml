format: 1
description: MPICH 3 (2015), with the ch3 nemesis channel
values:
  - source: MPICH 3.2, src/mpid/ch3
    mpi:
      collectives: mpich-3
      eager_limit: 128KiB
      self.buffered: false
      shm: {eager_limit: 64KiB, cells: 64, fragment: 32KiB, queue: 256KiB, rendezvous: copy}
  - assumed: headers, and costs on a processor of its day
    mpi:
      counted_header: 48
      header: 48
      fragment: 128KiB
      discards_ready: true
      call_overhead: 40ns
      send_overhead: 200ns
      receive_overhead: 200ns
      shm: {counted_header: 64, header: 48, send_overhead: 50ns, receive_overhead: 50ns}
  - assumed: a network module that reads long messages
    transports: [infiniband, roce]
    mpi: {rendezvous: get, fragment: 12KiB}
  - assumed: MPICH makes a sendrecv, and each send of a collective, of an isend and a wait
    transports: [slingshot, omni-path, efa]
    mpi.blocking_sendrecv: false
names:
  MPIR_CVAR_NOLOCAL: {key: mpi.on_node, values: {0: shared-memory, 1: network}}
  MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE: mpi.eager_limit
  MPIR_CVAR_NEMESIS_SHM_EAGER_MAX_SZ: mpi.shm.eager_limit
  MPIR_CVAR_ASYNC_PROGRESS: {key: mpi.progress, values: {0: in-calls, 1: async}}
