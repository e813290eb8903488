format: 1
description: "Adapters, rails, spines and InfiniBand or Ethernet, for training on 1,024 H100"
about: >-
  Each candidate differs from the first in one thing. The dense model keeps its heaviest traffic inside
  the nodes, and the one with experts sends its tokens between them.
platform: h100-ndr-rails
nodes: [128]
per_node: 8
workloads:
  - {scenario: transformer-training, name: dense, set: {micro_batches: 4, parts: 2}}
  - scenario: transformer-training
    name: experts
    set: {layers: 16, hidden: 4096, experts: 64, tensor: 1, pipeline: 1, micro_batches: 2, parts: 2}
samples: 0
currency: EUR
prices_from: made up, as an example
prices: {node: 250000, adapter: 1400, switch: 26000, cable: 900}
candidates:
  eight-rails: {description: eight NDR adapters a node on a full tree}
  four-rails:
    set: {network.adapters: 4}
  two-rails:
    set: {network.adapters: 2}
  no-rails:
    description: each node's adapters on one leaf
    set: {network.topology.rails: false, network.rails: shared}
  thin-spine:
    description: oversubscribed 4:1
    set: {network.topology: {nodes_per_leaf: 32, uplinks: 8}}
  ethernet:
    description: RoCE at 400 Gb/s, with flows hashed onto the uplinks
    set: {network.transport: roce, network.link: 400Gb/s, network.routing: ecmp, NCCL_IB_QPS_PER_CONNECTION: 4}
    prices: {switch: 20000}
