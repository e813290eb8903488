format: 1
description: perftest's send latency, half a round trip
platform: edr-fat-tree
layer: {name: verbs, verb: send, inline: inline, mtu: mtu}
ranks: 2
sweep:
  size: 2:8MiB
params:
  mtu: 0        # -m; 0 is the port's
  inline: 236   # -I
  iterations: 8 if size <= 128KiB else 2
require:
  - that: ranks == 2
    message: ib_send_lat runs on exactly 2 processes; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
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
