format: 1
description: PCI Express 6.0, 4 lanes
extends: pcie6-x16
values:
  - assumed: 7375 MB/s a lane, within flits
    nodes.bus.rate: 29500MB/s
