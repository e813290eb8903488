format: 1
description: MPICH 1.2 (2002), with the ch_p4 device
transports: [tcp]
values:
  - source: MPICH 1.2.7, mpid/ch2/chinit.c; a message is eager below 128,000 bytes
    mpi: {collectives: mpich-1.2, eager_limit: 128000, counted_header: 1}
  - assumed: a build without shared memory, and costs on a processor of its day
    mpi:
      on_node: network
      wait: block
      header: 64
      fragment: 128KiB
      call_overhead: 2us
      send_overhead: 8us
      receive_overhead: 8us
      rendezvous_overhead: 4us
names:
  P4_SOCKBUFSIZE: {key: [network.tcp.send_buffer, network.tcp.receive_buffer], words: {0: unset}}
