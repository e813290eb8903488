format: 1
description: Each rank of a 3D grid swaps faces with its 6 neighbours, then computes
platform: ddr-8x8
params:
  size: 64KiB       # of one face
  work: 1ms         # computing in a step
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  steps: 10
  periodic: 1       # 0 leaves the grid's edges without neighbours
  scaling: weak     # strong keeps the whole problem as it is on base_ranks ranks
  base_ranks: 8
  share: 1.0 * base_ranks / ranks if scaling == 'strong' else 1.0
  nx: dims(ranks, 3, 0)
  ny: dims(ranks, 3, 1)
  nz: dims(ranks, 3, 2)
require:
  - {that: "scaling in ('weak', 'strong')", message: scaling must be weak or strong}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program:
  - time: run
    do:
      - repeat: steps
        do:
          - repeat: 6
            as: direction
            do:
              - let:
                  axis: direction / 2
                  side: nx if axis == 0 else ny if axis == 1 else nz
                  stride: ny * nz if axis == 0 else nz if axis == 1 else 1
                  face: size * base_ranks ** (2.0 / 3) * side / ranks if scaling == 'strong' else size
                  here: rank / stride % side
                  there: here + 2 * (direction % 2) - 1
                  neighbour: rank + (there % side - here) * stride
              - if: side > 1 and (periodic or 0 <= there < side)
                then:
                  - irecv: {from: neighbour, tag: direction ^ 1}
                  - isend: {to: neighbour, size: face, tag: direction}
          - waitall
          - compute: work * share
metrics:
  per_step: {value: max(run) / steps, unit: us}
