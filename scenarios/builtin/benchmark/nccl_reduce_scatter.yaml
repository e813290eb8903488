format: 1
description: nccl-tests' reduce_scatter_perf; size is all the ranks' shares
platform: h100-ndr-rails
nodes: 2
per_node: gpus_per_node
sweep: {size: 8:8GiB}
require:
  - {that: ranks > 1, message: one GPU alone only copies within its memory; give two or more}
params:
  share: size / ranks / 16 * 16
# Calls are queued back to back, so each takes the longer of its launch and its kernel.
program:
  - {time: launch, do: [ireduce_scatter: {size: share * ranks, library: nccl}]}
  - {time: kernel, do: [waitall]}
metrics:
  latency: {value: "max(max(launch), max(kernel))", unit: us}
  algbw: {value: "share * ranks / (max(max(launch), max(kernel)))", unit: GB/s}
  busbw: {value: "(ranks - 1.0) / ranks * share * ranks / (max(max(launch), max(kernel)))", unit: GB/s}
