format: 1
description: perftest's RDMA read latency, a whole round trip
platform: edr-fat-tree
layer: {name: verbs, verb: read, mtu: mtu}
ranks: 2
sweep:
  size: 2:8MiB
params:
  mtu: 0        # -m; 0 is the port's
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2
    message: ib_read_lat runs on exactly 2 processes; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
  - {that: size > 0, message: a read is of at least 1 byte}
program:
  # A read is a receive of what its source has offered beforehand.
  - if: rank == 1
    then:
      - {repeat: iterations, do: [isend: {to: 0, size: size}]}
  - barrier
  - if: rank == 0
    then:
      - time: loop
        do:
          - {repeat: iterations, do: [recv: {from: 1}]}
  - waitall
metrics:
  latency:
    value: elapsed(loop, 0) / iterations
    unit: us
