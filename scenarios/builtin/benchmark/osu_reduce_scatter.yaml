format: 1
description: OSU reduce_scatter latency, the mean over ranks; size is the whole vector
platform: ddr-8x8
params:
  algorithm: auto
  warmup: 16 if size <= 8KiB and ranks <= 64 else 2
  iterations: 4 if size <= 8KiB and ranks <= 64 else 1
sweep: {size: 4:1MiB}
program:
  - repeat: warmup
    do: [reduce_scatter: {size: size, algorithm: algorithm}, barrier]
  - repeat: iterations
    do:
      - time: calls
        do: [reduce_scatter: {size: size, algorithm: algorithm}]
      - barrier
metrics:
  latency: {value: mean(calls) / iterations, unit: us}
