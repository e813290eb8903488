format: 1
description: "A full fat tree against trees oversubscribed 2:1 and 4:1, for 512 nodes"
about: >-
  Each tree is built from 40-port HDR switches. With fewer uplinks a leaf holds more nodes, so
  the tree needs fewer leaves as well as fewer spines.
platform: hdr-fat-tree
nodes: [512]
per_node: 1
workloads:
  - {scenario: halo-3d, weight: 2, set: {size: 64KiB, work: 50us, steps: 3}}
  - {scenario: fft-transpose, set: {size: 256KiB, work: 50us, steps: 1}}
  - {scenario: random-permutation, set: {size: 128KiB, work: 20us, steps: 6}}
samples: 6
currency: EUR
prices_from: made up, as an example
prices: {node: 7000, adapter: 1100, switch: 18000, cable: 180}
candidates:
  full:
    set: {network.topology: {nodes_per_leaf: 20, uplinks: 20}}
  2-to-1:
    set: {network.topology: {nodes_per_leaf: 26, uplinks: 13}}
  4-to-1:
    set: {network.topology: {nodes_per_leaf: 32, uplinks: 8}}
