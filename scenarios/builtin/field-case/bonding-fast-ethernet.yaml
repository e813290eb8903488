format: 1
description: One stream over three bonded Fast Ethernet cards runs nearly three times as fast
about: >
  Two 600 MHz Pentium III hosts joined by crossover cables, with one to three 3C905B cards under
  balance-rr. The measured figures are netperf's, from Simon Fraser University. The kernel's costs
  are assumed.
platform:
  extends: bonded-fast-ethernet
  nodes: {count: 2}
  network:
    topology: {kind: direct}
    tcp: {system_call: 3us, send_time: 6us, receive_time: 6us, copy_rate: 200MB/s}
nodes: 2
params: {size: 32KiB, count: 256}
sweep:
  cards:
    one: {network.adapters: 1, network.bonding.mode: none}
    two: {network.adapters: 2}
    three: {network.adapters: 3}
program:
  - if: rank == 0
    then:
      - repeat: count
        do: [send: {to: 1, size: size}]
    else:
      - time: stream
        do:
          - repeat: count
            do: [recv: {from: 0}]
metrics:
  throughput: {value: size * count / max(stream), unit: Mb/s}
measured:
  - {if: cards == 'one', throughput: 94.09Mb/s, source: "netperf; Beowulf list, 2000-2001"}
  - {if: cards == 'three', throughput: 279.55Mb/s, source: "netperf; Beowulf list, 2000-2001"}
