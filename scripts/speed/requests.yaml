format: 1
description: Many open requests, matched in the opposite order to that in which they were posted
platform: cluster.yaml
params: {count: 1000}
program:
  - repeat: count
    as: i
    do:
      - if: rank == 0
        then: [isend: {to: 1, size: 8, tag: count - 1 - i}]
        else: [irecv: {from: 0, tag: i}]
  - waitall
