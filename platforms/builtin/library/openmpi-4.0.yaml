format: 1
description: Open MPI 4.0 (2019), with the openib, tcp and vader transports
extends: openmpi-1.6
transports: [infiniband, roce, tcp, slingshot, omni-path, efa]
values:
  - source: Open MPI 4.0, opal/mca/btl/vader, btl/self and ompi/mca/coll/tuned
    mpi: {collectives: openmpi-4.0, self.eager_limit: 1KiB, shm: {eager_limit: 4KiB, fragment: 32KiB}}
  - assumed: Linux's usual limits, since from 1.10 btl_tcp_component.c leaves socket buffers to the kernel
    transports: [tcp]
    network.tcp: {send_buffer: 4MiB, receive_buffer: 3MiB}
  - source: >-
      Open MPI 4.1, whose event loop uses poll(), as timed on an EPYC guest; and btl/tcp, which
      writes a long message whole, here up to the send buffer
    transports: [tcp]
    network.tcp.poll_time: 70ns
    mpi.fragment: 4MiB
  - assumed: a kernel copy (CMA) on the node, and costs on a processor of its day
    mpi:
      call_overhead: 30ns
      shm: {rendezvous: get, inline_limit: 256, send_overhead: 40ns, receive_overhead: 40ns}
  - assumed: the adapter's own MTU, and costs on a processor of its day
    transports: [infiniband, roce]
    mpi: {mtu: 4096, send_overhead: 150ns, receive_overhead: 120ns, channel_overhead: 80ns}
  - source: PSM2 11.2, psm_config.h, which carries the messages within a node too
    transports: [omni-path]
    mpi.shm: {eager_limit: 16000, counted_header: 0}
names:
  pml: {sets: {ob1: {mpi.library: openmpi-4.0}, ucx: {mpi.library: openmpi-4.0-ucx}}}
  btl_tcp_sndbuf: {key: network.tcp.send_buffer, transports: [tcp], words: {0: unset}}
  btl_tcp_rcvbuf: {key: network.tcp.receive_buffer, transports: [tcp], words: {0: unset}}
  btl_sm_eager_limit: none
  btl_sm_max_send_size: none
  btl_vader_eager_limit: mpi.shm.eager_limit
  btl_vader_max_send_size: mpi.shm.fragment
  btl_vader_max_inline_send: mpi.shm.inline_limit
  btl_vader_single_copy_mechanism: {key: mpi.shm.rendezvous, values: {cma: get, none: copy}}
