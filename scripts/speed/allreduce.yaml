format: 1
description: A small reduction by recursive doubling
platform: cluster.yaml
params: {size: 8, repeats: 1}
program:
  - repeat: repeats
    as: i
    do:
      - let: {lap: i}   # a loop that reads its counter is never skipped
      - allreduce: {size: size, algorithm: recursive-doubling}
