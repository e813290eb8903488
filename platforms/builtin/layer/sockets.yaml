format: 1
description: Plain reads and writes of a TCP socket, as iperf3 makes them
transports: [tcp]
values:
  - assumed: a write has no header and no answer, and a reader sleeps
    mpi:
      eager_limit: 1GiB
      fragment: 1GiB
      header: 0
      holds_unexpected: true
      wait: block
      on_node: network
  - assumed: costs beside the system call
    mpi: {call_overhead: 10ns, send_overhead: 30ns, receive_overhead: 30ns}
