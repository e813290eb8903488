format: 1
description: UCX's own interface (UCP), as ucx_perftest uses it
transports: [infiniband, roce, tcp]
values:
  - source: UCX 1.16, src/uct/ib and src/ucp/core/ucp_context.c
    transports: [infiniband, roce]
    mpi:
      fragment: 8256
      send_queue: 256
      srq: {size: 4096, window: 512}
      rnr_timer: 1ms
      max_rails: 2
      pool.buffer: 8256
  - source: UCX 1.16, src/uct/tcp/tcp_iface.c
    transports: [tcp]
    mpi.fragment: 8KiB
  - source: UCX 1.16, src/uct/sm/mm
    mpi.shm: {fragment: 8256, queue: 2MiB, one_queue: true}
  - assumed: typical outcomes of the thresholds that UCX works out at run time
    mpi:
      eager_limit: 16383
      shm: {eager_limit: 8255, inline_limit: 92, rendezvous: get}
  - assumed: likewise
    transports: [infiniband, roce]
    mpi: {rendezvous: get, inline_limit: 220, zero_copy_from: 2KiB, channel_overhead: 20ns}
  - assumed: headers, and costs on a processor of its day
    mpi:
      header: 10
      call_overhead: 10ns
      send_overhead: 50ns
      receive_overhead: 40ns
      shm: {header: 10, send_overhead: 30ns, receive_overhead: 40ns}
