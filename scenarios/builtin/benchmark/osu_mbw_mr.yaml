format: 1
description: OSU bandwidth and message rate of many pairs at once
platform: ddr-8x8
nodes: 2
sweep:
  size: 1:4MiB
params:
  pairs: ranks / 2
  window: 64
  sync: 0   # 1 puts an untimed barrier before each iteration, as releases from 7.4 do
  rank_0: 0   # 1 goes by rank 0's time and not the senders' mean, as releases 5.8 to 7.3 do
  warmup: 2 if size <= 8KiB else 1
  iterations: 2 if size > 8KiB else 4 if pairs == 1 else 8
require:
  - that: ranks % 2 == 0
    message: osu_mbw_mr pairs the ranks up; use an even number of them
program:
  - barrier
  - repeat: warmup
    do: &iteration
      - if: rank < pairs
        then:
          - repeat: window
            do:
              - isend: {to: rank + pairs, size: size}
          - waitall
          - recv: {from: rank + pairs, tag: 1}
        else:
          - repeat: window
            do:
              - irecv: {from: rank - pairs}
          - waitall
          - send: {to: rank - pairs, size: 4, tag: 1}
  # Even without `sync` there is one barrier: pairs that share a link end the warm-up far apart.
  - repeat: iterations if sync else 1
    do:
      - {if: sync or pairs > 1, then: [barrier]}
      - if: rank < pairs
        then:
          - time: sending
            do: &stretch
              - {repeat: 1 if sync else iterations, do: *iteration}
        else: *stretch
# Pairs that take turns on a core each time only their own turn, which would add up to more than the link.
metrics:
  bandwidth:
    value: pairs * size * window * iterations /
      (span(sending) if per_node > cores_per_node else elapsed(sending, 0) if rank_0 else mean(sending))
    unit: MB/s
  message_rate:
    value: pairs * window * iterations /
      (span(sending) if per_node > cores_per_node else elapsed(sending, 0) if rank_0 else mean(sending))
    unit: 1/s
