format: 1
description: Many unexpected messages, received in the opposite order to that in which they came
platform: cluster.yaml
params: {count: 1000}
program:
  - repeat: count
    as: i
    do:
      - if: rank == 0
        then: [send: {to: 1, size: 8, tag: i}]
        else: [recv: {from: 0, tag: count - 1 - i}]
