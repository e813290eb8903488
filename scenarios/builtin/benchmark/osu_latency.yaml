format: 1
description: OSU ping-pong latency, half a round trip
platform: ddr-8x8
ranks: 2
sweep:
  size: 1:4MiB
params:
  # Past the 16 messages after which a library may set up an RDMA ring.
  warmup: 20 if size <= 128KiB else 2
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks == 2
    message: osu_latency runs on exactly 2 ranks; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
program:
  - repeat: warmup
    do: &iteration
      - if: rank == 0
        then:
          - send: {to: 1 - rank, size: size}
          - recv: {from: 1 - rank}
        else:
          - recv: {from: 1 - rank}
          - send: {to: 1 - rank, size: size}
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  latency:
    value: elapsed(loop, 0) / (2 * iterations)
    unit: us
