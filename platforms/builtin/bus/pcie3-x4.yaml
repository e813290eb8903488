format: 1
description: PCI Express 3.0, 4 lanes
extends: pcie3-x16
values:
  - source: 984.6 MB/s a lane
    nodes.bus.rate: 3938MB/s
