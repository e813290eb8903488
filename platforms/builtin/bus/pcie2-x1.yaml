format: 1
description: PCI Express 2.0, 1 lane
extends: pcie2-x16
values:
  - source: 500 MB/s a lane
    nodes.bus.rate: 500MB/s
