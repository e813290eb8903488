format: 1
description: LAM/MPI 6.5 (2002), with the tcp RPI, which uses sockets within a node too
transports: [tcp]
values:
  - source: the LAM 6 tuning notes
    mpi: {collectives: lam, eager_limit: 64KiB, on_node: network, wait: block}
  - assumed: socket buffers as long as the short-message limit, as in LAM 7
    network.tcp: {send_buffer: 64KiB, receive_buffer: 64KiB}
  - assumed: headers, and costs on a processor of its day
    mpi:
      header: 24
      fragment: 64KiB
      call_overhead: 1us
      send_overhead: 2us
      receive_overhead: 2us
      rendezvous_overhead: 2us
      shm: {eager_limit: 64KiB, send_overhead: 400ns, receive_overhead: 400ns}
names:
  rpi_tcp_short: mpi.eager_limit
  rpi_tcp_sockbuf:
    - {key: network.tcp.send_buffer, words: {-1: unset, 0: 4MiB}}
    - {key: network.tcp.receive_buffer, words: {-1: unset, 0: 3MiB}}
