format: 1
description: "Lesson 4: does a non-blocking message move while the program computes?"
about: >
  Two ranks start a long message, compute, and then wait for it. If it moves meanwhile, the step takes
  as long as the longer of the two; if not, as long as their sum.
platform: ddr-8x8
ranks: 2
params:
  size: 1MiB
  tests: 0  # calls to MPI_Test, spread through the computing
sweep:
  mpi.progress: [in-calls, async]
  work: [0us, 250us, 500us, 750us, 1ms, 1.5ms, 2ms]
program:
  # The first time round pays for setting up, so the second is timed.
  - if: rank == 0
    then: [send: {to: 1, size: size}]
    else: [recv: {from: 0}]
  - barrier
  - time: step
    do:
      - if: rank == 0
        then: [isend: {to: 1, size: size, request: message}]
        else: [irecv: {from: 0, request: message}]
      - repeat: tests
        do:
          - compute: work / (tests + 1)
          - test: message
      - compute: work / (tests + 1)
      - waitall
metrics:
  step_time: {value: max(step), unit: us}
