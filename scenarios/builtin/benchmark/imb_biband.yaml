format: 1
description: IMB Biband, the two-way bandwidth of many pairs at once
platform: ddr-8x8
nodes: 2
sweep:
  size: 0:4MiB
params:
  pairs: ranks / 2
  window: 64   # 256 from release 2021.2
  warmup: 2 if size <= 8KiB else 1
  iterations: 2 if size > 8KiB else 4 if pairs == 1 else 8
require:
  - that: ranks >= 2
    message: imb_biband needs at least 2 ranks; raise --nodes or --per-node
program:
  - let: {peer: (rank + pairs) % (2 * pairs)}
  - barrier
  - if: rank < 2 * pairs
    then:
      - repeat: warmup
        do: &iteration
          - repeat: window
            do:
              - irecv: {from: peer}
          - repeat: window
            do:
              - isend: {to: peer, size: size}
          - waitall
          - if: rank < pairs
            then:
              - recv: {from: peer, tag: 1}
            else:
              - send: {to: peer, size: 1, tag: 1}
  - {if: pairs > 1, then: [barrier]}   # pairs that share a link end the warm-up far apart
  - if: rank < 2 * pairs
    then:
      - time: loop
        do:
          - {repeat: iterations, do: *iteration}
metrics:
  bandwidth:
    value: 2 * pairs * size * window * iterations / max(loop)
    unit: MB/s
  message_rate:
    value: 2 * pairs * window * iterations / max(loop)
    unit: 1/s
