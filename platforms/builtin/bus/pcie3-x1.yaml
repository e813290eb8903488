format: 1
description: PCI Express 3.0, 1 lane
extends: pcie3-x16
values:
  - source: 984.6 MB/s a lane
    nodes.bus.rate: 985MB/s
