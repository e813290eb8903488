format: 1
description: 512-byte messages take twice as long as 4096-byte ones, but only at 4 ranks a node
about: >
  Nodes are paired, and each rank of one streams to its partner in the other with blocking calls. On
  the real cluster, with a count of 1,000,000, 512 bytes took twice as long as 4096 at 4 ranks a node
  and nowhere else. The cause was never confirmed. This is a hypothesis: one core of one node is
  interrupted, and the receiver on it then grows its pool of buffers more slowly than messages arrive.
  The core, the pause, its moment and the cost of a page were chosen to match the report, and predict nothing.
platform:
  extends: ddr-8x8
  values:
    - assumed: chosen to give the reported factor of two, as if each new page had to be reclaimed first
      nodes.kernel.page_fault: 8us
nodes: 8
params:
  count: 100000
  start_up: 100ms  # not timed
  window: 0        # if not 0, the receiver acknowledges each time it has had this many
  noisy_node: min(3, nodes - 1)
  noisy_core: 3    # ranks fill the cores in order, so 1 or 2 ranks a node leave it idle
  pause: 1ms
  pause_at: 1ms    # into the stream
sweep:
  per_node: [1, 2, 4, 8]
  size: [512, 4096]
require:
  - {that: nodes % 2 == 0 and ranks == nodes * per_node, message: the nodes work in pairs; give an even number of full nodes}
program:
  - compute: start_up
  - let:
      sends: node % 2 == 0
      partner: rank + per_node if sends else rank - per_node
      burst: window if window > 0 else max(count, 1)
  - time: stream
    do:
      - repeat: ceil(count / burst)
        as: round
        do:
          - if: sends
            then:
              - repeat: min(burst, count - round * burst)
                do: [send: {to: partner, size: size}]
              - if: window > 0
                then: [recv: {from: partner}]
            else:
              - repeat: min(burst, count - round * burst)
                do: [recv: {from: partner}]
              - if: window > 0
                then: [send: {to: partner, size: 4}]
faults:
  - kind: paused-rank
    if: noisy_core < per_node and pause > 0s
    rank: noisy_node * per_node + noisy_core
    at: start_up + pause_at
    duration: pause
metrics:
  per_message: {value: max(stream) / count, unit: us}
