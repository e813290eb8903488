format: 1
description: PCI Express 6.0, 1 lane
extends: pcie6-x16
values:
  - assumed: 7375 MB/s a lane, within flits
    nodes.bus.rate: 7375MB/s
