format: 1
description: libfabric's efa, on an instance that has RDMA read
extends: efa
suits: {transports: [efa], up_to: 400Gb/s}
values:
  - source: libfabric's fi_efa(7)
    mpi: {rendezvous: get, copy_below: 1MiB}
  - assumed: as recalled, more than 4K leaves from the user's buffer
    mpi.zero_copy_from: 4097
  - assumed: the card that has it
    network.adapter: efa2
names:
  FI_EFA_USE_DEVICE_RDMA: {key: mpi.rendezvous, values: {0: copy, 1: get}}
