format: 1
description: nccl-tests' sendrecv_perf; each rank sends size to the next
platform: h100-ndr-rails
nodes: 2
per_node: gpus_per_node
sweep: {size: 8:8GiB}
require:
  - {that: ranks > 1, message: one GPU alone only copies within its memory; give two or more}
# Calls are queued back to back, so each takes the longer of its launch and its kernel. The two halves
# are one group, with one launch.
program:
  - {time: launch, do: [irecv: {from: (rank - 1) % ranks, library: nccl}]}
  - isend: {to: (rank + 1) % ranks, size: size, library: nccl}
  - {time: kernel, do: [waitall]}
metrics:
  latency: {value: "max(max(launch), max(kernel))", unit: us}
  algbw: {value: "size / (max(max(launch), max(kernel)))", unit: GB/s}
  busbw: {value: "size / (max(max(launch), max(kernel)))", unit: GB/s}
