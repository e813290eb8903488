format: 1
description: Three bonded Fast Ethernet cards, gigabit Ethernet or DDR InfiniBand, for 6 and 70 nodes
about: >-
  The same nodes on three networks. The bond is the cheapest, and has a set of switches for each
  of its three links.
platform: ddr-lcc2
nodes: [6, 70]
per_node: 1
workloads:
  - {scenario: halo-3d, weight: 2, set: {size: 16KiB, work: 5ms, steps: 3}}
  - {scenario: conjugate-gradient, scaling: strong, set: {work: 20ms, steps: 3}}
currency: EUR
prices_from: made up, as an example
prices: {node: 2000}
candidates:
  bonded:
    description: three Fast Ethernet cards under balance-rr
    set:
      network.transport: tcp
      network.link: 100Mb/s
      network.adapter: 3c905b
      network.adapters: 3
      network.bonding: {mode: balance-rr}
      network.topology: {kind: fat-tree, switch_ports: 24}
    prices: {adapter: 15, switch: 100, cable: 3}
  gigabit:
    set:
      network.transport: tcp
      network.link: 1Gb/s
      network.adapter: pro1000
      network.topology: {kind: fat-tree, switch_ports: 24}
    prices: {adapter: 80, switch: 900, cable: 5}
  ddr:
    set:
      network.topology: {kind: fat-tree, switch_ports: 24}
    prices: {adapter: 500, switch: 4000, cable: 70}
