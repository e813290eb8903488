format: 1
description: NVIDIA A100 SXM4, four joined directly or eight on NVSwitch
values:
  - source: NVIDIA's datasheet
    nodes.gpus: {flops: 312e12, nvlink: {links: 12, rate: 25GB/s}, nvswitch: {from: 5}, pcie: {rate: 31.5GB/s}}
  - source: NCCL 2.21.5, graph/tuning.cc and search.cc; LL's rate is its cap over 24 channels
    nccl.ll.channel_rate: 3.65GB/s
    nccl.tuner:
      paths: [12, 20, 0]
      ll_cap: [87.7, 22.5, 19]
      ring_ll128_cap: [20, 20, 20]
      tree_ll128_cap: [20, 20, 20]
      tree_cap: [24, 23.6, 17.8]
  - assumed: typical of its day
    nccl.version: "2.17"
    nodes.gpus: {pcie: {shared_by: 2}}
    nccl: {tree_share: 0.45, ll128: {channel_rate: 12GB/s}, simple: {channel_rate: 16GB/s}, net: {flush: 2us}}
  - calibration: short allreduce on one node of ABCI, measured by AIST (github.com/aistabci/abci2.0benchmark)
    nccl: {ll: {step: 350ns}, ll128: {step: 2.5us}}
