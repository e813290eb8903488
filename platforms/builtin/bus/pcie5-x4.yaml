format: 1
description: PCI Express 5.0, 4 lanes
extends: pcie5-x16
values:
  - source: 3938.5 MB/s a lane
    nodes.bus.rate: 15754MB/s
