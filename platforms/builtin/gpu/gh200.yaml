format: 1
description: NVIDIA GH200, four joined directly, each with its adapter on its own Grace
extends: h100-sxm
values:
  - source: NVIDIA's datasheet; the link to the host is NVLink-C2C
    nodes.gpus: {most: 4, nvswitch: {from: 0}, pcie: {rate: 450GB/s, adapter: phb}}
  - assumed: typical of its day
    nccl.version: "2.23"
