format: 1
description: libfabric's ping-pong, half a round trip
platform: slingshot11-dragonfly
layer: libfabric
ranks: 2
sweep:
  size: [64, 256, 1KiB, 4KiB, 64KiB, 1MiB]
params:
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2 and nodes == 2
    message: fi_pingpong is simulated between 2 nodes, with one process on each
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
