format: 1
description: Open MPI 5.0, over UCX on InfiniBand and RoCE, over libfabric where that has a provider, else tcp and sm
extends: openmpi-4.1-ucx
transports: [infiniband, roce, tcp, slingshot, omni-path, efa]
values:
  - source: Open MPI 5.0.7, ompi/mca/coll/han and tuned
    mpi.collectives: openmpi-5
  - source: Open MPI 5.0.7, opal/mca/btl/tcp, btl/sm and btl/self
    transports: [tcp]
    mpi:
      eager_limit: 64KiB
      blocking_eager_limit: 0
      counted_header: 56
      self.eager_limit: 1KiB
      shm: {eager_limit: 4KiB, blocking_eager_limit: 0, counted_header: 56, fragment: 32KiB,
        inline_limit: 256, one_queue: false}
  - assumed: the headers, queues and costs of 4.1, with a kernel copy (CMA) on the node
    transports: [tcp]
    mpi:
      header: 24
      send_overhead: 300ns
      receive_overhead: 300ns
      shm: {header: 24, queue: 256KiB, cells: 4096, send_overhead: 40ns, receive_overhead: 40ns}
    network.tcp: {send_buffer: 4MiB, receive_buffer: 3MiB}
  - assumed: libfabric's shm provider, as under openmpi-4.1-ofi
    transports: [slingshot, omni-path, efa]
    mpi:
      blocking_eager_limit: 0
      counted_header: 0
      shm: {eager_limit: 4KiB, blocking_eager_limit: 0, counted_header: 0, fragment: 4KiB, queue: 4MiB,
        cells: 1024, inline_limit: 192, send_overhead: 90ns, receive_overhead: 90ns}
  - source: PSM2 11.2, psm_config.h, which carries the messages within a node too
    transports: [omni-path]
    mpi.shm: {eager_limit: 16000, counted_header: 0}
  - assumed: the event loop and the long writes of 4.1
    transports: [tcp]
    network.tcp.poll_time: 70ns
    mpi.fragment: 4MiB
names:
  pml:
    - {transports: [infiniband, roce], sets: {ucx: {}}}
    - {sets: {ob1: {network.transport: tcp}}, transports: [infiniband, roce, tcp]}
  btl:
    transports: [tcp]
    carriers: {tcp: [tcp], shared_memory: [sm, vader], others: [self, openib, smcuda, uct, ofi, usnic]}
  UCX_RNDV_THRESH:
    {key: [mpi.eager_limit, mpi.shm.eager_limit], transports: [infiniband, roce], words: {auto: unset}}
  UCX_TCP_TX_SEG_SIZE: none
  UCX_TCP_SNDBUF: none
  UCX_TCP_RCVBUF: none
  btl_tcp_eager_limit: {key: mpi.eager_limit, transports: [tcp]}
  btl_tcp_max_send_size: {key: mpi.fragment, transports: [tcp]}
  btl_tcp_sndbuf: {key: network.tcp.send_buffer, transports: [tcp], words: {0: unset}}
  btl_tcp_rcvbuf: {key: network.tcp.receive_buffer, transports: [tcp], words: {0: unset}}
  btl_self_eager_limit: {key: mpi.self.eager_limit, transports: [tcp], words: {0: 56}}
  btl_sm_eager_limit: {key: mpi.shm.eager_limit, transports: [tcp]}
  btl_sm_max_send_size: {key: mpi.shm.fragment, transports: [tcp]}
  btl_sm_max_inline_send: {key: mpi.shm.inline_limit, transports: [tcp]}
  smsc:
    - {key: mpi.shm.rendezvous, transports: [tcp], values: {xpmem: get, cma: get, knem: get}}
    - {key: mpi.shm.single_copy, transports: [tcp], values: {xpmem: mapped, cma: kernel, knem: kernel}}
