format: 1
description: Intel MPI 2018, which is built on MPICH's ch3 device
transports: [infiniband, roce, tcp, omni-path]
values:
  - assumed: its manual, as recalled, with a kernel copy (CMA) on the node
    mpi:
      collectives: intel-mpi-2018
      eager_limit: 256KiB
      shm: {eager_limit: 256KiB, fragment: 64KiB, cells: 128, queue: 8MiB, rendezvous: get,
        single_copy: kernel}
  - assumed: MPICH's headers, and costs on a processor of its day
    mpi:
      counted_header: 48
      header: 48
      call_overhead: 40ns
      shm: {counted_header: 64, header: 48, send_overhead: 60ns, receive_overhead: 60ns}
  - assumed: its DAPL fabric, which sends directly from 24K or so
    transports: [infiniband, roce]
    mpi: {eager_limit: 24KiB, fragment: 24KiB, rendezvous: put, ring: {slots: 16, slot: 24KiB},
      send_overhead: 150ns, receive_overhead: 120ns, rendezvous_overhead: 200ns}
  - assumed: the costs of MPICH's tcp module
    transports: [tcp]
    mpi: {fragment: 128KiB, send_overhead: 200ns, receive_overhead: 200ns}
  - calibration: ping-pong on a node, which changes to a single copy at 64K, and short rings on full nodes
    case: omnipath-tesseract-2019
    mpi.shm: {eager_limit: 64KiB, inline_limit: 0, send_overhead: 130ns, receive_overhead: 110ns}
  - assumed: MPICH makes a sendrecv, and each send of a collective, of an isend and a wait
    transports: [slingshot, omni-path, efa]
    mpi.blocking_sendrecv: false
names:
  I_MPI_FABRICS:
    - sets: {shm: &shm {mpi.on_node: shared-memory}, tcp: {network.transport: tcp, mpi.on_node: network},
        "shm:tcp": {network.transport: tcp, mpi.on_node: shared-memory}}
    - transports: [infiniband, roce]
      sets: {"shm:dapl": *shm, dapl: {mpi.on_node: network}}
    - transports: [omni-path]
      sets: {"shm:tmi": *shm, "shm:ofi": *shm}
  I_MPI_EAGER_THRESHOLD: {key: mpi.eager_limit, transports: [infiniband, roce, tcp]}
  I_MPI_DAPL_DIRECT_COPY_THRESHOLD: {key: mpi.eager_limit, transports: [infiniband, roce]}
  I_MPI_INTRANODE_EAGER_THRESHOLD: mpi.shm.eager_limit
  I_MPI_SHM_CELL_SIZE: mpi.shm.fragment
  I_MPI_SHM_CELL_NUM: mpi.shm.cells
  I_MPI_SHM_LMT: {key: mpi.shm.rendezvous, values: {direct: get, shm: copy}}
  I_MPI_ASYNC_PROGRESS: {key: mpi.progress, values: {0: in-calls, 1: async}}
