format: 1
description: IMB Sendrecv round a ring
platform: ddr-8x8
nodes: 2
sweep:
  size: 0:4MiB
params:
  # Past the 16 messages after which a library may set up an RDMA ring.
  # The first, cold iteration leaves the ranks of a long ring far apart for several more.
  warmup: 20 if size <= 128KiB else max(2, min(ranks / 2, 10))
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks >= 2
    message: imb_sendrecv needs at least 2 ranks; raise --nodes or --per-node
program:
  - let: {left: (rank - 1) % ranks, right: (rank + 1) % ranks}
  - barrier
  - repeat: warmup
    do: &iteration
      - sendrecv: {to: right, from: left, size: size}
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  t_max:
    value: max(loop) / iterations
    unit: us
  bandwidth:
    value: 2 * size * iterations / max(loop)
    unit: MB/s
