format: 1
description: "Lesson 7: can traffic that never crosses your path slow you down?"
about: >
  Two leaf switches have six nodes and one uplink each. Flow 1, from node 0 to node 6, is the one
  that is timed. Flow 2, from node 1 to node 7, shares its uplink. Every further flow goes to node 7
  from a neighbour on the same leaf, and shares no link with flow 1.
platform:
  extends: ddr-8x8
  nodes: {count: 12}
  network:
    topology: {kind: fat-tree, nodes_per_leaf: 6, uplinks: 1}
params: {size: 1MiB}
sweep: {flows: [1, 2, 3, 4, 5, 6]}
program:
  - &traffic
    if: rank == 0
    then:
      - send: {to: 6, size: size}
    else:
      - if: rank == 6
        then: [recv: {from: 0}]
      - if: flows > 1 and (rank == 1 or 8 <= rank < 6 + flows)
        then: [send: {to: 7, size: size}]
      - if: rank == 7
        then:
          - repeat: flows - 1
            as: i
            do: [irecv: {from: 1 if i == 0 else 7 + i}]
          - waitall
  # That round paid for setting up, so the next is timed.
  - barrier
  - time: round
    do: [*traffic]
metrics:
  flow_1: {value: "size / elapsed(round, 6)", unit: MB/s}
