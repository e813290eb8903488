format: 1
description: PCI Express 2.0, 16 lanes
values:
  - source: UCX, src/ucs/sys/topo/base/topo.c; the overhead includes 4 bytes of link control
    nodes.bus: {rate: 8000MB/s, payload: 256, overhead: 28, shared: false}
  - assumed: typical of its day
    nodes.bus.latency: 200ns
    nodes.processor: server-2011
