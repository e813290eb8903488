format: 1
description: "Lesson 1: how long does a message take?"
about: >
  Rank 0 sends a message and rank 1 sends it back; half the round trip is the time for one. Find the
  size up to which that time hardly grows, and the size from which it doubles with the message.
platform: ddr-8x8
ranks: 2
sweep: {size: 1:4MiB}
program:
  # The first round trip pays for setting up, so the second is timed.
  - if: rank == 0
    then:
      - send: {to: 1, size: size}
      - recv: {from: 1}
      - time: round_trip
        do:
          - send: {to: 1, size: size}
          - recv: {from: 1}
    else:
      - repeat: 2
        do:
          - recv: {from: 0}
          - send: {to: 0, size: size}
metrics:
  one_way: {value: max(round_trip) / 2, unit: us}
  bandwidth: {value: 2 * size / max(round_trip), unit: MB/s}
