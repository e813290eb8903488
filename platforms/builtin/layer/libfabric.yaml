format: 1
description: libfabric's own interface, on the provider that comes with the adapter
values:
  - assumed: reliable datagrams (-e rdm), which verbs has through rxm
    transports: [infiniband, roce]
    mpi.provider: rxm
  - assumed: the tcp provider writes each message whole, after a short header
    transports: [tcp]
    mpi: {eager_limit: 1GiB, fragment: 1GiB, header: 16}
  - assumed: its cost on a processor of its day
    mpi.call_overhead: 10ns
