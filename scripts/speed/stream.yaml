format: 1
description: Each rank of an even node sends to its partner on the next node
platform: cluster.yaml
params: {size: 512, repeats: 1}
program:
  - repeat: repeats
    as: i
    do:
      - let: {lap: i}   # a loop that reads its counter is never skipped
      - if: node % 2 == 0
        then: [send: {to: rank + per_node, size: size}]
        else: [recv: {from: rank - per_node}]
