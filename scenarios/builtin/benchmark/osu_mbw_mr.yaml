format: 1
description: OSU bandwidth and message rate of many pairs at once
platform: ddr-8x8
nodes: 2
sweep:
  size: 1:4MiB
params:
  pairs: ranks / 2
  window: 64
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
  - {if: pairs > 1, then: [barrier]}   # pairs that share a link end the warm-up far apart
  - if: rank < pairs
    then:
      - time: sending
        do:
          - {repeat: iterations, do: *iteration}
    else:
      - {repeat: iterations, do: *iteration}
metrics:
  bandwidth:
    value: pairs * size * window * iterations / mean(sending)
    unit: MB/s
  message_rate:
    value: pairs * window * iterations / mean(sending)
    unit: 1/s
