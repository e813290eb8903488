format: 1
description: NCCL 2.23 to 2.26
extends: nccl-2.19
values:
  - source: NCCL 2.23.4, graph/tuning.cc and enqueue.cc
    nccl: {release: 23, least_on_a_channel: 16KiB}
    nccl.tuner: {tree_base: [6.8, 14, 8.4], tree_nvlink: [0.6, 1.25, 4], tree_pcie: [1, 1.9, 4], tree_network: [5, 8.5, 14]}
