format: 1
description: "Lesson 6: are three bonded links three times as fast?"
about: >
  Node 0 has three Fast Ethernet cards joined in a bond, and streams to one or more other nodes.
  Compare a bond that deals frames round its links with one that gives each peer a link by a hash.
platform:
  extends: bonded-fast-ethernet
  nodes: {count: 8}
  network.topology.switch_ports: 24
nodes: peers + 1
params: {size: 32KiB, count: 32}
sweep:
  network.bonding.mode: [balance-rr, 802.3ad]
  peers: [1, 2, 3, 4, 5, 6]
program:
  - if: rank == 0
    then:
      - repeat: count
        do:
          - repeat: peers
            as: i
            do: [isend: {to: i + 1, size: size}]
      - waitall
    else:
      - time: stream
        do:
          - repeat: count
            do: [recv: {from: 0}]
metrics:
  together: {value: peers * count * size / max(stream), unit: Mb/s}
