format: 1
description: Blocking and non-blocking exchange on one Fast Ethernet link, three bonded, and gigabit
about: >
  Six Pentium 4 nodes under LAM 6.5 swap messages in pairs. The report of 2002 found that
  non-blocking calls gained nothing from duplex on the bond, and at times locked up. It gave no
  figures and its cause was never confirmed: this shows what such hardware can produce.
platform: bonded-fast-ethernet
nodes: 6
params: {size: 1MiB, count: 4}
sweep:
  wiring:
    single: {network.adapters: 1, network.bonding.mode: none}
    bonded: {network.adapters: 3}
    gigabit: {network.adapters: 1, network.bonding.mode: none, network.link: 1Gb/s, network.adapter: pro1000}
  calls: [blocking, nonblocking]
require:
  - {that: ranks % 2 == 0, message: the ranks exchange in pairs; give an even number}
program:
  - let: {partner: rank ^ 1}
  - time: exchange
    do:
      - repeat: count
        do:
          - if: calls == 'nonblocking'
            then:
              - irecv: {from: partner}
              - isend: {to: partner, size: size}
              - waitall
            else:
              - if: rank < partner
                then: [send: {to: partner, size: size}, recv: {from: partner}]
                else: [recv: {from: partner}, send: {to: partner, size: size}]
metrics:
  both_ways: {value: 2 * size * count / max(exchange), unit: MB/s}
