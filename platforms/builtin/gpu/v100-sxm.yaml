format: 1
description: NVIDIA V100 SXM2, joined directly; sixteen are on NVSwitch
values:
  - source: NVIDIA's datasheet
    nodes.gpus: {flops: 125e12, nvlink: {links: 6, rate: 25GB/s}, nvswitch: {from: 9}, pcie: {rate: 15.75GB/s}}
  - source: NCCL 2.21.5, graph/tuning.cc and search.cc; LL's rate is its cap over twelve channels
    nccl.ll.channel_rate: 3.25GB/s
    nccl.tuner:
      paths: [6, 22, 0]
      ll_cap: [39, 39, 20.4]
      ring_ll128_cap: [20, 20, 20]
      tree_ll128_cap: [20, 20, 20]
      tree_cap: [26.5, 18.5, 10]
  - assumed: typical of its day
    nccl.version: "2.12"
    nodes.gpus.pcie.shared_by: 2
    nccl: {ll128: {channel_rate: 10GB/s}, simple: {channel_rate: 12GB/s}, net: {flush: 2us}}
