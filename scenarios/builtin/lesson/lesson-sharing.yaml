format: 1
description: "Lesson 5: do more ranks on a node get more out of its adapter?"
about: >
  Each rank of one node streams messages to its partner on another, all through one adapter. Compare
  what the pairs get together, for short messages and for long ones.
platform: edr-fat-tree
nodes: 2
params: {window: 32}
sweep:
  size: [8, 64KiB]
  per_node: [1, 2, 4, 8, 16]
program:
  - &burst
    if: node == 0
    then:
      - repeat: window
        do: [isend: {to: rank + per_node, size: size}]
      - waitall
      - recv: {from: rank + per_node}
    else:
      - repeat: window
        do: [irecv: {from: rank - per_node}]
      - waitall
      - send: {to: rank - per_node, size: 0}
  # That burst paid for setting up, so the next four are timed.
  - barrier
  - time: stream
    do:
      - {repeat: 4, do: [*burst]}
metrics:
  together: {value: 4 * window * per_node * size / max(stream), unit: MB/s}
  message_rate: {value: 4 * window * per_node / max(stream), unit: 1/s}
