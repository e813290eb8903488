format: 1
description: IMB Barrier time, that of the slowest rank (t_max)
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
  t_max: {value: max(calls) / iterations, unit: us}
