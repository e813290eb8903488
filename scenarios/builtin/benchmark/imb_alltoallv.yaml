format: 1
description: IMB Alltoallv time, that of the slowest rank (t_max); size is the bytes to each peer
platform: ddr-8x8
params:
  algorithm: auto
  sync: 1   # 0 leaves out the barrier between calls, as releases before 2017 did
  sync_algorithm: auto   # of that barrier; -imb_barrier makes it dissemination
  warmup: 16 if size <= 8KiB and ranks <= 64 else 2
  iterations: 16 if not sync else 4 if size <= 8KiB and ranks <= 64 else 1
  skew: sync and size * ranks <= 256KiB   # half the calls follow a barrier that rank 0 came late to
sweep: {size: 1:4MiB}
program:
  - repeat: warmup
    do: [alltoallv: {size: size, algorithm: algorithm}, barrier]
  - repeat: 2 if skew else 1
    as: late
    do:
      - {if: late, then: [reduce: {size: 8, algorithm: binomial}, barrier: {algorithm: sync_algorithm}]}
      - repeat: iterations
        do:
          - time: calls
            do: [alltoallv: {size: size, algorithm: algorithm}]
          - {if: sync, then: [barrier: {algorithm: sync_algorithm}]}
metrics:
  t_max: {value: max(calls) / iterations / (2 if skew else 1), unit: us}
