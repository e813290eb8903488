format: 1
description: PCI Express 2.0, 8 lanes
extends: pcie2-x16
values:
  - source: 500 MB/s a lane
    nodes.bus.rate: 4000MB/s
