format: 1
description: PCI Express 4.0, 1 lane
extends: pcie4-x16
values:
  - source: 1969.2 MB/s a lane
    nodes.bus.rate: 1969MB/s
