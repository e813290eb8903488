format: 1
description: "Lesson 2: does a send wait for its receive?"
about: >
  Rank 0 sends one message while rank 1 is still computing. Watch how long the send takes, and where
  the data waits, on either side of the eager limit.
platform: ddr-8x8
ranks: 2
params: {late: 20us}
sweep: {size: 512:64KiB}
program:
  # This pays for setting up, and both ranks leave it together.
  - sendrecv: {to: 1 - rank, from: 1 - rank, size: size}
  - if: rank == 0
    then:
      - time: sending
        do: [send: {to: 1, size: size}]
    else:
      - time: receiving
        do:
          - compute: late
          - recv: {from: 0}
metrics:
  in_send: {value: max(sending), unit: us}
  until_received: {value: max(receiving), unit: us}
