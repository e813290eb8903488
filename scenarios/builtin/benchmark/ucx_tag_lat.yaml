format: 1
description: ucx_perftest's tag_lat, half a round trip
platform: edr-fat-tree
layer: ucx
ranks: 2
sweep:
  size: 8:8MiB
params:
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2
    message: ucx_tag_lat runs on exactly 2 processes; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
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
