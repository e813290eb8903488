format: 1
description: "Lesson 3: why does a program that worked for years hang on a larger input?"
about: >
  Each rank sends to the next in a ring, and then receives from the one before. That finishes only if
  a send returns before its receive is called.
platform: ddr-8x8
nodes: 3
params: {order: send-first}
sweep: {size: 1KiB:64KiB}
require:
  - that: "order in ('send-first', 'irecv-first', 'sendrecv')"
    message: order must be send-first, irecv-first or sendrecv
program:
  - let: {next: (rank + 1) % ranks, previous: (rank - 1) % ranks}
  - if: order == 'send-first'
    then:
      - send: {to: next, size: size}
      - recv: {from: previous}
  - if: order == 'irecv-first'
    then:
      - irecv: {from: previous}
      - send: {to: next, size: size}
      - waitall
  - if: order == 'sendrecv'
    then:
      - sendrecv: {to: next, from: previous, size: size}
