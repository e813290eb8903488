format: 1
description: PCI Express 5.0, 16 lanes
values:
  - source: UCX, src/ucs/sys/topo/base/topo.c; the overhead includes 4 bytes of link control
    nodes.bus: {rate: 63016MB/s, payload: 256, overhead: 30, shared: false}
  - assumed: typical of its day
    nodes.bus.latency: 150ns
    nodes.processor: server-2023
