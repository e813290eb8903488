format: 1
description: nccl-tests' broadcast_perf; size is the vector
platform: h100-ndr-rails
nodes: 2
per_node: gpus_per_node
sweep: {size: 8:8GiB}
params:
  iterations: 20                 # -n
  average: nccl_release >= 12    # before July 2021 it printed rank 0's time
  # The root runs ahead, so calls overlap. Of long ones, the later are taken to be like the second.
  calls: min(iterations, max(2, 256MiB / max(size, 1)))
  scale: (iterations - 1.0) / max(calls - 1, 1)
require:
  - {that: ranks > 1, message: one GPU alone only copies within its memory; give two or more}
  - {that: iterations >= 1, message: iterations is at least 1}
program:
  - time: first
    do:
      - {repeat: calls, do: [ibcast: {size: size, library: nccl, request: call}]}
      - waitany: call
  - {time: rest, do: [waitall]}
metrics:
  latency: {value: "(mean(first) + mean(rest) * scale if average else elapsed(first, 0) + elapsed(rest, 0) * scale) / iterations", unit: us}
  algbw: {value: "size / ((mean(first) + mean(rest) * scale if average else elapsed(first, 0) + elapsed(rest, 0) * scale) / iterations)", unit: GB/s}
  busbw: {value: "size / ((mean(first) + mean(rest) * scale if average else elapsed(first, 0) + elapsed(rest, 0) * scale) / iterations)", unit: GB/s}
