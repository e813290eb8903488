format: 1
description: Rank 0 hands each task to whichever worker has just returned a result
platform: ddr-8x8
params:
  size: 4KiB        # of a task
  result: 1KiB
  work: 200us       # a task's mean
  recorded_on: same # the processor on which work takes that long
  recorded_per_node: 0
  memory_bound: 0.5
  spread: 0.5       # tasks take up to this share more or less
  scaling: weak     # strong keeps the number of tasks as it is on base_ranks ranks
  base_ranks: 8
  tasks: 16 * (base_ranks if scaling == 'strong' else ranks)
require:
  - {that: "scaling in ('weak', 'strong')", message: scaling must be weak or strong}
  - {that: 0 <= spread <= 1, message: spread must be from 0 to 1}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program:
  - time: run
    do:
      - if: ranks == 1
        then:
          - repeat: tasks
            as: task
            do: [compute: "work * (1 + spread * (2 * random(task) - 1))"]
      - if: ranks > 1 and rank == 0
        then:
          # The tag is the task's number; one past the last tells a worker to stop.
          - repeat: tasks + ranks - 1
            as: task
            do:
              - recv: {from: any}
              - send: {to: last_source, size: size if task < tasks else 0, tag: task}
      - if: rank > 0
        then:
          - send: {to: 0, size: 0}
          - repeat: tasks + 1
            do:
              - recv: {from: 0, tag: any}
              - {if: last_tag >= tasks, then: [break]}
              - compute: work * (1 + spread * (2 * random(last_tag) - 1))
              - send: {to: 0, size: result}
metrics:
  per_task: {value: max(run) / tasks, unit: us}
