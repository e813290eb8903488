format: 1
description: All other ranks send to one at once
platform: ddr-8x8
params:
  size: 256KiB      # from each sender in a step
  work: 0us         # computing in a step
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  steps: 4
  target: 0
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
        do:
          - compute: work * share
          - if: rank == target
            then:
              - repeat: ranks - 1
                do: [irecv: {from: any}]
              - waitall
            else:
              - send: {to: target, size: size * share}
metrics:
  per_step: {value: max(run) / steps, unit: us}
