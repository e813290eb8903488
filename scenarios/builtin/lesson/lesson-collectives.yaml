format: 1
description: "Lesson 8: which allreduce is the fastest?"
about: >
  Eight ranks add up a vector. Recursive doubling exchanges all of it three times. The ring takes
  fourteen steps, each with an eighth of it.
platform: ddr-8x8
nodes: 8
sweep:
  algorithm: [recursive-doubling, ring]
  size: [64, 256, 1KiB, 4KiB, 16KiB, 64KiB, 256KiB, 1MiB]
program:
  # The first call pays for setting up, so the second is timed.
  - allreduce: {size: size, algorithm: algorithm}
  - barrier
  - time: call
    do: [allreduce: {size: size, algorithm: algorithm}]
metrics:
  allreduce: {value: max(call), unit: us}
