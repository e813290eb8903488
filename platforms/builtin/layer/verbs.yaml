format: 1
description: libibverbs, as perftest uses it
transports: [infiniband, roce]
values:
  - assumed: as recalled of perftest, one port, and 512 receives that are each posted again at once
    mpi:
      inline_limit: 0
      max_rails: 1
      on_node: network
      srq: {size: 512, batch: 1}
  - assumed: the program keeps to its own depth, and costs on a processor of its day
    mpi:
      send_queue: 65535
      pool: {buffer: 64, size: 65535}
      call_overhead: 10ns
      send_overhead: 30ns
      receive_overhead: 10ns
      channel_overhead: 30ns
