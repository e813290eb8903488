format: 1
description: NCCL 2.27 and later
extends: nccl-2.23
values:
  - source: NCCL 2.29.3, graph/tuning.cc
    nccl: {release: 27, max_channels: 64}
    nccl.tuner: {nvls: [25, 18, 20.9]}
  - calibration: sendrecv between two nodes fills an adapter (validation/gpu/b200-ndr-mit-2026.yaml)
    nccl.p2p_channels: 4
