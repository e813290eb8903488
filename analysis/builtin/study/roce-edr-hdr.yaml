format: 1
description: RoCE at 25 and 100 Gb/s against EDR and HDR InfiniBand
about: The same nodes, each with a PCIe 4 slot, on full fat trees of four networks.
platform: edr-fat-tree
set: {nodes.bus: pcie4-x16}
nodes: [16, 64]
per_node: 2
workloads:
  - {scenario: halo-3d, weight: 2, set: {size: 128KiB, work: 500us, steps: 3}}
  - {scenario: conjugate-gradient, scaling: strong, set: {size: 64KiB, work: 2ms, steps: 3}}
  - {scenario: fft-transpose, set: {size: 512KiB, work: 500us, steps: 2}}
samples: 8
currency: EUR
prices_from: made up, as an example; so are the figures for power
prices: {node: 7000}
power: {node: 500W, adapter: 15W, switch: 250W, cable: 0W}
candidates:
  roce-25:
    set:
      network.transport: roce
      network.link: 25Gb/s
      network.topology.switch_ports: 48
    prices: {adapter: 250, switch: 6000, cable: 30}
  roce-100:
    set:
      network.transport: roce
      network.link: 100Gb/s
      network.topology.switch_ports: 32
    prices: {adapter: 650, switch: 10000, cable: 90}
  edr:
    prices: {adapter: 700, switch: 11000, cable: 100}
  hdr:
    set:
      network.link: hdr-4x
      network.adapter: connectx6
      network.topology.switch_ports: 40
    prices: {adapter: 1100, switch: 18000, cable: 180}
