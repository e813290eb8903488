format: 1
description: PCI Express 1.0, 4 lanes
extends: pcie1-x16
values:
  - source: 250 MB/s a lane
    nodes.bus.rate: 1000MB/s
