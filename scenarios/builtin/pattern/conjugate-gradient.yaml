format: 1
description: Conjugate-gradient steps on a 3D grid, with a halo shift and two dot products
platform: ddr-8x8
params:
  size: 8KiB        # of one face
  work: 200us       # computing in a step
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  steps: 10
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
          - repeat: 3
            as: axis
            do:
              - let:
                  side: nx if axis == 0 else ny if axis == 1 else nz
                  stride: ny * nz if axis == 0 else nz if axis == 1 else 1
                  face: size * base_ranks ** (2.0 / 3) * side / ranks if scaling == 'strong' else size
                  here: rank / stride % side
                  above: rank + ((here + 1) % side - here) * stride
                  below: rank + ((here - 1) % side - here) * stride
              - if: side > 1
                then:
                  - sendrecv: {to: above, from: below, size: face}
                  - sendrecv: {to: below, from: above, size: face}
          - compute: 0.8 * work * share   # the matrix times a vector
          - allreduce: {size: 8}
          - compute: 0.2 * work * share   # the vector updates
          - allreduce: {size: 8}
metrics:
  per_step: {value: max(run) / steps, unit: us}
