format: 1
description: OSU ping-pong latency of many pairs at once
platform: ddr-8x8
nodes: 2
sweep:
  size: 1:4MiB
params:
  pairs: ranks / 2
  # Past the 16 messages after which a library may set up an RDMA ring.
  warmup: 20 if size <= 128KiB else 2
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks % 2 == 0
    message: osu_multi_lat pairs the ranks up; use an even number of them
program:
  - let: {peer: (rank + pairs) % (2 * pairs)}
  - barrier
  - repeat: warmup
    do: &iteration
      - if: rank < pairs
        then:
          - send: {to: peer, size: size}
          - recv: {from: peer}
        else:
          - recv: {from: peer}
          - send: {to: peer, size: size}
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  latency:
    value: mean(loop) / (2 * iterations)
    unit: us
