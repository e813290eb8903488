format: 1
description: A program that ran under LAM 6.5 stalls under LAM 7, with its nodes half busy
about: >
  Thirteen ranks on dual-CPU nodes kept six nodes at 100% under LAM 6.5.9. Under 7.0.6 they made no
  progress, and those nodes showed 50%. The program was not posted and the cause was never confirmed.
  This made-up one can produce it: it relies on buffering, which LAM 7 cut to 8 KiB within a node.
platform:
  nodes: {count: 28, sockets: 2, cores_per_socket: 1, bus: pci-64-66, processor: server-2004}
  network: {transport: tcp, link: 1Gb/s, adapter: pro1000, topology: {kind: switch}}
ranks: 13
per_node: 2
params: {size: 16KiB, steps: 10, work: 100ms}
sweep:
  lam:
    old: {mpi.library: lam-6.5}
    new: {mpi.library: lam-7}
    new-tcp: {mpi.library: lam-7, mpi.on_node: network}
    new-64k: {mpi.library: lam-7, rpi_usysv_short: 64KiB}
require:
  - {that: ranks > 1, message: the ring needs two ranks at least}
program:
  - let: {left: (rank - 1) % ranks, right: (rank + 1) % ranks}
  - repeat: steps
    do:
      # A boundary goes right, but is received only after a running sum has gone round to the left.
      - send: {to: right, size: size, tag: 1}
      - if: rank == 0
        then:
          - send: {to: left, size: 8}
          - recv: {from: right}
        else:
          - recv: {from: right}
          - send: {to: left, size: 8}
      - recv: {from: left, tag: 1}
      - compute: work
