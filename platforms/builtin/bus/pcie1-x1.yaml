format: 1
description: PCI Express 1.0, 1 lane
extends: pcie1-x16
values:
  - source: 250 MB/s a lane
    nodes.bus.rate: 250MB/s
