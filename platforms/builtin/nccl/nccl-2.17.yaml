format: 1
description: NCCL 2.17 and 2.18, with NVLS
extends: nccl-2.12
values:
  - assumed: the latencies of 2.21.5, and the rate of LL of 2.8
    nccl: {release: 17, nvls: true}
    nccl.tuner:
      ring_base: [6.6, 14, 8.4]
      ring_nvlink: [0.6, 1.9, 3.4]
      ring_network: [2.7, 4, 14]
      ring_floor: [1, 1, 3]
      tree_base: [6.8, 14, 0]
      tree_nvlink: [0.6, 1.25, 28]
names:
  NCCL_NVLS_ENABLE: {key: nccl.nvls, values: {0: false, 1-2: true}}
