format: 1
description: Two ranks pass one message back and forth
platform: cluster.yaml
params: {size: 8, repeats: 1}
program:
  - repeat: repeats
    as: i
    do:
      - let: {lap: i}   # a loop that reads its counter is never skipped
      - if: rank == 0
        then: [send: {to: 1, size: size}, recv: {from: 1}]
        else: [recv: {from: 0}, send: {to: 0, size: size}]
