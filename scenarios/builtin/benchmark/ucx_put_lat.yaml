format: 1
description: ucx_perftest's ucp_put_lat, half a round trip
platform: edr-fat-tree
layer: {name: ucx, verb: write}
ranks: 2
sweep:
  size: 8:8MiB
params:
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2 and nodes == 2
    message: ucx_put_lat is simulated between 2 nodes, with one process on each
program:
  - repeat: 2
    do: &iteration
      - {if: rank == 1, then: [recv: {from: 0}]}
      - isend: {to: 1 - rank, size: size}
      - {if: rank == 0, then: [irecv: {from: 1}]}
      - waitall
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  latency:
    value: elapsed(loop, 0) / (2 * iterations)
    unit: us
