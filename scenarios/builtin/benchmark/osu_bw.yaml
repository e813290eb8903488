format: 1
description: OSU one-way bandwidth, in acknowledged windows of 64 messages
platform: ddr-8x8
ranks: 2
sweep:
  size: 1:4MiB
params:
  window: 64
  warmup: 2 if size <= 8KiB else 1
  iterations: 4 if size <= 8KiB else 1
require:
  - that: ranks == 2
    message: osu_bw runs on exactly 2 ranks; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
program:
  - repeat: warmup
    do: &iteration
      - if: rank == 0
        then:
          - repeat: window
            do:
              - isend: {to: 1, size: size}
          - waitall
          - recv: {from: 1, tag: 1}
        else:
          - repeat: window
            do:
              - irecv: {from: 0}
          - waitall
          - send: {to: 0, size: 4, tag: 1}
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  bandwidth:
    value: size * window * iterations / elapsed(loop, 0)
    unit: MB/s
