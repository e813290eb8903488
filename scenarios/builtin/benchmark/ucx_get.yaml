format: 1
description: ucx_perftest's ucp_get, a whole round trip
platform: edr-fat-tree
layer: {name: ucx, verb: read}
ranks: 2
sweep:
  size: 8:8MiB
params:
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2 and nodes == 2
    message: ucx_get is simulated between 2 nodes, with one process on each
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
