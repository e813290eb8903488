format: 1
description: NCCL 2.19 to 2.22
extends: nccl-2.17
values:
  - source: NCCL 2.21.5, graph/tuning.cc
    nccl: {release: 19, tree_shrinks: false, tuner: {ring_share: [0.5, 0.92, 1]}}
