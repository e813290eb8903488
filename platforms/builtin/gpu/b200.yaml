format: 1
description: NVIDIA B200 on NVSwitch
values:
  - source: NVIDIA's datasheet
    nodes.gpus: {most: 8, flops: 2250e12, nvlink: {links: 18, rate: 50GB/s}, nvswitch: {from: 2}, pcie: {rate: 63GB/s}}
  - source: NCCL 2.29.3, graph/tuning.cc; the rates are its caps over the channels
    nodes.gpus.least_nccl: 23
    nccl: {ll: {channel_rate: 8.8GB/s}, ll128: {channel_rate: 17.2GB/s}}
    nccl.tuner:
      paths: [16, 45, 90]
      ll_cap: [282, 39, 20.4]
      ring_ll128_cap: [34.5, 34.5, 34.5]
      tree_ll128_cap: [55.6, 31.67, 20]
      tree_cap: [70, 42.8, 24]
  - assumed: typical of its day
    nccl.version: "2.27"
  - calibration: the plateaus of allreduce and of sendrecv on one node (validation/gpu/b200-ndr-mit-2026.yaml)
    nodes.gpus.nvswitch.reduction: 0.6
    nccl.simple.channel_rate: 24GB/s
