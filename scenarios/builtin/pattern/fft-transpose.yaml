format: 1
description: A 3D FFT on pencils, with an alltoall along the rows of a grid and one along its columns
platform: ddr-8x8
params:
  size: 1MiB        # the data that one rank holds
  work: 1ms         # computing in a step
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  steps: 4
  algorithm: auto
  scaling: weak     # strong keeps the whole problem as it is on base_ranks ranks
  base_ranks: 8
  share: 1.0 * base_ranks / ranks if scaling == 'strong' else 1.0
  rows: dims(ranks, 2, 0)   # 1 gives slabs, with one alltoall among all ranks
  columns: ranks / rows
require:
  - {that: "scaling in ('weak', 'strong')", message: scaling must be weak or strong}
  - {that: rows * columns == ranks, message: rows must divide the number of ranks}
communicators:
  row: {color: rank / columns}
  column: {color: rank % columns}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program:
  - time: run
    do:
      - repeat: steps
        do:
          - compute: work * share / 3
          - if: columns > 1
            then: [alltoall: {size: ceil(size * share / columns), algorithm: algorithm, comm: row}]
          - compute: work * share / 3
          - if: rows > 1
            then: [alltoall: {size: ceil(size * share / rows), algorithm: algorithm, comm: column}]
          - compute: work * share / 3
metrics:
  per_step: {value: max(run) / steps, unit: us}
