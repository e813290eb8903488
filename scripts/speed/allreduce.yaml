format: 1
description: A small reduction by recursive doubling
platform: cluster.yaml
params: {size: 8, repeats: 1}
program:
  - repeat: repeats
    do: [allreduce: {size: size, algorithm: recursive-doubling}]
