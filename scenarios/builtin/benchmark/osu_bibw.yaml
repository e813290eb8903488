format: 1
description: OSU two-way bandwidth, in windows of 64 messages each way
platform: ddr-8x8
ranks: 2
sweep:
  size: 1:4MiB
params:
  window: 64
  warmup: 3   # until the late start below has settled
  iterations: 4 if size <= 8KiB else 2
require:
  - that: ranks == 2
    message: osu_bibw runs on exactly 2 ranks; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
program:
  # Real ranks are never in step, and one that is behind may find its peer's whole window waiting.
  - {if: rank == 0, then: [recv: {from: 1}], else: [send: {to: 0, size: size}]}
  - repeat: warmup
    do: &iteration
      - repeat: window
        do:
          - irecv: {from: 1 - rank}
      - repeat: window
        do:
          - isend: {to: 1 - rank, size: size, request: sends}
      - wait: sends
      - waitall
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  bandwidth:
    value: 2 * size * window * iterations / elapsed(loop, 0)
    unit: MB/s
