format: 1
description: OSU ping-pong latency of many pairs at once
platform: ddr-8x8
nodes: 2
sweep:
  size: 1:4MiB
params:
  pairs: ranks / 2
  sync: 0   # 1 puts an untimed barrier before each iteration, as releases from 5.9 do
  rank_0: 0   # 1 reports rank 0's time and not the mean, as releases 5.8 to 7.3 do
  sharing: 1 if sync else min(pairs, per_node)
  # Past the 16 messages after which a library may set up an RDMA ring.
  warmup: 20 if size <= 128KiB else 2
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks % 2 == 0
    message: osu_multi_lat pairs the ranks up; use an even number of them
# With no barrier the pairs drift apart, until any two go the same way half the time.
# One run in step and sharing - 1 runs with every other pair reversed come to the same.
program:
  - let: {peer: (rank + pairs) % (2 * pairs)}
  - repeat: min(sharing, 2)
    as: reversed
    do:
      - let: {starts: (rank < pairs) != (reversed and rank % pairs % 2 == 1)}
      - barrier
      - repeat: warmup
        do: &iteration
          - if: starts
            then:
              - send: {to: peer, size: size}
              - recv: {from: peer}
            else:
              - recv: {from: peer}
              - send: {to: peer, size: size}
      - if: sync
        then:
          - repeat: iterations
            do:
              - barrier
              - {if: starts, then: [{time: in_step, do: *iteration}], else: *iteration}
        else:
          - time: in_step
            do:
              - {repeat: 0 if reversed else iterations, do: *iteration}
      - time: apart
        do:
          - {repeat: iterations if reversed else 0, do: *iteration}
metrics:
  latency:
    value: >-
      (elapsed(in_step, 0) + (sharing - 1) * elapsed(apart, 0) if rank_0
      else mean(in_step) + (sharing - 1) * mean(apart)) / (sharing * 2 * iterations)
    unit: us
