format: 1
description: MVAPICH2 2.3 (2018)
extends: mvapich2-1.8
transports: [infiniband, roce, omni-path]
values:
  - source: MVAPICH2 2.3, src/mpid/ch3/channels/mrail, for EDR on Xeon
    mpi: {coalesce_from: 0, ring: {slot: 5KiB, after: 256}, shm.eager_limit: 8KiB}
  - assumed: a kernel copy on the node, and costs on a processor of its day
    mpi:
      mtu: 4096
      call_overhead: 30ns
      send_overhead: 90ns
      receive_overhead: 70ns
      channel_overhead: 50ns
      rendezvous_overhead: 150ns
      shm: {rendezvous: get, send_overhead: 40ns, receive_overhead: 50ns}
