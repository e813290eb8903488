format: 1
description: Pipelined sweeps across a 2D grid from each corner in turn, as in transport codes
platform: ddr-8x8
params:
  size: 4KiB        # one block's face
  work: 20us        # computing one block
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  blocks: 16        # in a sweep
  steps: 1          # of four sweeps each
  scaling: weak     # strong keeps the whole problem as it is on base_ranks ranks
  base_ranks: 8
  share: 1.0 * base_ranks / ranks if scaling == 'strong' else 1.0
  nx: dims(ranks, 2, 0)
  ny: dims(ranks, 2, 1)
  x_face: size * base_ranks ** 0.5 / ny if scaling == 'strong' else size
  y_face: size * base_ranks ** 0.5 / nx if scaling == 'strong' else size
require:
  - {that: "scaling in ('weak', 'strong')", message: scaling must be weak or strong}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program:
  - time: run
    do:
      - repeat: 4 * steps
        as: corner
        do:
          - let:
              x: rank / ny
              y: rank % ny
              dx: 1 - 2 * (corner / 2 % 2)
              dy: 1 - 2 * (corner % 2)
          - repeat: blocks
            do:
              - {if: 0 <= x - dx < nx, then: [recv: {from: rank - dx * ny}]}
              - {if: 0 <= y - dy < ny, then: [recv: {from: rank - dy}]}
              - compute: work * share
              - {if: 0 <= x + dx < nx, then: [send: {to: rank + dx * ny, size: x_face}]}
              - {if: 0 <= y + dy < ny, then: [send: {to: rank + dy, size: y_face}]}
metrics:
  per_step: {value: max(run) / steps, unit: us}
