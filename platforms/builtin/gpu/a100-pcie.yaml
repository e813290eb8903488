format: 1
description: NVIDIA A100 in a PCIe slot, without NVLink bridges
extends: a100-sxm
values:
  - assumed: each on a root port of its own, with the adapter on another
    nodes.gpus: {most: 10, nvlink: {links: 0, efficiency: 0.65, latency: 1us}, nvswitch: {from: 0}, pcie: {shared_by: 1, adapter: phb}}
