format: 1
description: "A full fat tree against trees oversubscribed 2:1 and 4:1, for 512 nodes"
about: >-
  Each tree has 32 leaves of 16 nodes, on 36-port EDR switches. They differ in the uplinks of a
  leaf, and so in their spines and cables.
platform: edr-fat-tree
set: {network.topology.nodes_per_leaf: 16}
nodes: [512]
per_node: 1
workloads:
  - {scenario: halo-3d, weight: 2, set: {size: 64KiB, work: 100us, steps: 3}}
  - {scenario: fft-transpose, set: {size: 256KiB, work: 100us, steps: 1}}
  - {scenario: random-permutation, set: {size: 128KiB, work: 50us, steps: 4}}
samples: 6
currency: EUR
prices_from: made up, as an example
prices: {node: 7000, adapter: 700, switch: 11000, cable: 100}
candidates:
  full:
    set: {network.topology: {uplinks: 16, spines: 16}}
  2-to-1:
    set: {network.topology: {uplinks: 8, spines: 8}}
  4-to-1:
    set: {network.topology: {uplinks: 4, spines: 4}}
