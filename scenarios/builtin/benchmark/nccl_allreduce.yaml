format: 1
description: nccl-tests' all_reduce_perf; size is the vector
platform: h100-ndr-rails
nodes: 2
per_node: gpus_per_node
sweep: {size: 8:8GiB}
require:
  - {that: ranks > 1, message: one GPU alone only copies within its memory; give two or more}
# Calls are queued back to back, so each takes the longer of its launch and its kernel.
program:
  - {time: launch, do: [iallreduce: {size: size, library: nccl}]}
  - {time: kernel, do: [waitall]}
metrics:
  latency: {value: "max(max(launch), max(kernel))", unit: us}
  algbw: {value: "size / (max(max(launch), max(kernel)))", unit: GB/s}
  busbw: {value: "2.0 * (ranks - 1) / ranks * size / (max(max(launch), max(kernel)))", unit: GB/s}
