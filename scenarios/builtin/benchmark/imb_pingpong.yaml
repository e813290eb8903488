format: 1
description: IMB PingPong between ranks 0 and 1, half a round trip
platform: ddr-8x8
ranks: 2
sweep:
  size: 0:4MiB
params:
  # Past the 16 messages after which a library may set up an RDMA ring.
  warmup: 20 if size <= 128KiB else 2
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks >= 2
    message: imb_pingpong needs at least 2 ranks; raise --nodes or --per-node
program:
  - if: rank < 2
    then:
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
  t_max:
    value: max(loop) / (2 * iterations)
    unit: us
  bandwidth:
    value: 2 * size * iterations / max(loop)
    unit: MB/s
