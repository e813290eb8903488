format: 1
description: In each step every rank sends to one random rank and receives from another
platform: ddr-8x8
params:
  size: 256KiB
  work: 0us         # computing in a step
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  steps: 10         # each has its own permutation, which --seed changes
  scaling: weak     # strong keeps the whole problem as it is on base_ranks ranks
  base_ranks: 8
  share: 1.0 * base_ranks / ranks if scaling == 'strong' else 1.0
require:
  - {that: "scaling in ('weak', 'strong')", message: scaling must be weak or strong}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program:
  - time: run
    do:
      - repeat: steps
        as: step
        do:
          - compute: work * share
          - let:
              receiver: permute(rank, ranks, step)
              sender: unpermute(rank, ranks, step)
          - if: receiver != rank
            then: [sendrecv: {to: receiver, from: sender, size: size * share}]
metrics:
  per_step: {value: max(run) / steps, unit: us}
