format: 1
description: Four fabrics for full nodes of 112 cores, at made-up prices
platform: ndr-fat-tree
nodes: [64, 512]
per_node: 112
workloads:
  - halo-3d
  - conjugate-gradient
  - {scenario: fft-transpose, scaling: strong, set: {size: 512MiB, work: 1s}}
prices: {node: 15000, adapter: 1500, switch: 30000, cable: 500}
candidates:
  full: {}
  half: {set: {network.topology.uplinks: 16}}
  hdr: {set: {network.link: hdr-4x}, prices: {adapter: 1000, switch: 18000}}
  ethernet:
    set: {network.transport: roce, network.link: 200Gb/s}
    prices: {adapter: 1000, switch: 16000}
