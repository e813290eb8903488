format: 1
description: PCI Express 6.0, 16 lanes
values:
  - assumed: >-
      recalled from the standard; 64 GT/s in flits of 256 bytes, of which 236 carry packets. A flit
      holds the checksum and link control, so a packet adds only its header
    nodes.bus: {rate: 118000MB/s, payload: 256, overhead: 16, shared: false}
  - assumed: as PCI Express 5.0
    nodes.bus.latency: 150ns
    nodes.processor: server-2023
