format: 1
description: IMB Scatter time, that of the slowest rank (t_max); size is one rank's block
platform: ddr-8x8
params:
  algorithm: auto
  sync: 1   # 0 leaves out the barrier between calls, as releases before 2017 did
  sync_algorithm: auto   # of that barrier; -imb_barrier makes it dissemination
  root_shift: 0   # 1 moves the root on after each call, as releases before 2017 did
  warmup: 2 * ranks if root_shift else 16 if size <= 8KiB and ranks <= 64 else 2
  iterations: ranks if root_shift else 16 if not sync else 4 if size <= 8KiB and ranks <= 64 else 1
sweep: {size: 1:4MiB}
program:
  - repeat: warmup
    as: i
    do: [scatter: {size: size, root: i * root_shift % ranks, algorithm: algorithm}, barrier]
  - repeat: iterations
    as: i
    do:
      - time: calls
        do: [scatter: {size: size, root: i * root_shift % ranks, algorithm: algorithm}]
      - {if: sync, then: [barrier: {algorithm: sync_algorithm}]}
metrics:
  t_max: {value: max(calls) / iterations, unit: us}
