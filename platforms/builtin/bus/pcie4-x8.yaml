format: 1
description: PCI Express 4.0, 8 lanes
extends: pcie4-x16
values:
  - source: 1969.2 MB/s a lane
    nodes.bus.rate: 15754MB/s
