format: 1
description: NVIDIA H100 SXM, four joined directly or eight on NVSwitch
values:
  - source: NVIDIA's datasheet
    nodes.gpus: {most: 8, flops: 989e12, nvlink: {links: 18, rate: 25GB/s}, nvswitch: {from: 5}, pcie: {rate: 63GB/s}}
  - source: NCCL 2.21.5, graph/tuning.cc and search.cc; the rates are its caps over the channels
    nodes.gpus.least_nccl: 12
    nccl: {ll: {channel_rate: 5.9GB/s}, ll128: {channel_rate: 18.3GB/s}}
    nccl.tuner:
      paths: [12, 30, 60]
      ll_cap: [141, 39, 20.4]
      ring_ll128_cap: [36.7, 36.7, 36.7]
      tree_ll128_cap: [36.7, 36.7, 29]
      tree_cap: [38.7, 41.4, 36]
  - assumed: typical of its day
    nccl.version: "2.21"
    nccl.simple.channel_rate: 25GB/s
  - calibration: the plateau of allreduce on six GPUs, where the library chose NVLS (validation/gpu/h100-nvswitch-2026.yaml)
    nodes.gpus.nvswitch.reduction: 0.69
