format: 1
description: ucx_perftest's ucp_am_bw, a stream with a sliding window
platform: edr-fat-tree
layer: ucx
ranks: 2
sweep:
  size: 8:8MiB
params:
  window: 32   # -O
  iterations: min(1000, max(8, 64MiB / max(size, 1)))
  depth: min(window, iterations)
require:
  - that: ranks == 2
    message: ucx_am_bw runs on exactly 2 processes; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
  - {that: window > 0, message: the window is at least 1}
program:
  - &post
    if: rank == 0
    then: [isend: {to: 1, size: size, request: work}]
    else: [irecv: {from: 0, request: work}]
  - waitall
  - barrier
  # The real tool times its sender, which over a long run must keep the receiver's pace.
  - time: loop
    do:
      - {repeat: depth, do: [*post]}
      - {repeat: iterations - depth, do: [waitany: work, *post]}
      - waitall
metrics:
  bandwidth: {value: size * iterations / max(loop), unit: MB/s}
  binary_bandwidth: {value: size * iterations / max(loop), unit: MiB/s}
  message_rate: {value: iterations / max(loop), unit: 1/s}
