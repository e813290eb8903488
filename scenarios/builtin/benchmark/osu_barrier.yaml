format: 1
description: OSU barrier latency, the mean over ranks
platform: ddr-8x8
params:
  algorithm: auto
  warmup: 16 if ranks <= 1024 else 1
  iterations: 16 if ranks <= 1024 else 4
sweep: {size: [0]}
program:
  - repeat: warmup
    do: [barrier: {algorithm: algorithm}]
  - time: calls
    do:
      - repeat: iterations
        do: [barrier: {algorithm: algorithm}]
metrics:
  latency: {value: mean(calls) / iterations, unit: us}
