format: 1
description: perftest's send bandwidth
platform: edr-fat-tree
layer: {name: verbs, verb: send, inline: inline, queue_pairs: lanes, mtu: mtu}
ranks: 2
sweep:
  size: 2:8MiB
params:
  mtu: 0             # -m; 0 is the port's
  bidirectional: 0   # -b; the two directions are added
  queue_pairs: 1     # -q
  tx_depth: 128      # -t
  inline: 0          # -I
  lanes: min(queue_pairs, 64)   # more fill the path no better
  iterations: lanes * max(1, min(1000, max(8, 64MiB / max(size, 1))) / max(lanes, 1))
  depth: min(iterations, lanes * tx_depth)
require:
  - that: ranks == 2
    message: ib_send_bw runs on exactly 2 processes; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
  - that: bidirectional in (0, 1) and queue_pairs > 0 and tx_depth > 0
    message: bidirectional is 0 or 1, and the counts are at least 1
program:
  - if: rank == 1 or bidirectional
    then:
      - {repeat: iterations, do: [irecv: {from: 1 - rank}]}
  - barrier
  - if: rank == 0 or bidirectional
    then:
      - time: loop
        do:
          - {repeat: depth, do: [&post {isend: {to: 1 - rank, size: size, request: work}}]}
          - {repeat: iterations - depth, do: [waitany: work, *post]}
          - wait: work
  - waitall
metrics:
  bandwidth: {value: size * iterations * (1 + bidirectional) / mean(loop), unit: MB/s}
  binary_bandwidth: {value: size * iterations * (1 + bidirectional) / mean(loop), unit: MiB/s}
  bit_rate: {value: size * iterations * (1 + bidirectional) / mean(loop), unit: Gb/s}
  message_rate: {value: iterations * (1 + bidirectional) / mean(loop), unit: 1/s}
