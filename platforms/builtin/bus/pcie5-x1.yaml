format: 1
description: PCI Express 5.0, 1 lane
extends: pcie5-x16
values:
  - source: 3938.5 MB/s a lane
    nodes.bus.rate: 3938MB/s
