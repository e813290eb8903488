format: 1
description: PCI Express 1.0, 16 lanes
values:
  - source: UCX, src/ucs/sys/topo/base/topo.c; the overhead includes 4 bytes of link control
    nodes.bus: {rate: 4000MB/s, overhead: 28, shared: false}
  - assumed: as in later generations
    nodes.bus.payload: 256
  - calibration: the peak of osu_bw, 1,540 MB/s
    case: ddr-lcc2-2019
    nodes.bus.payload: 128
  - assumed: typical of its day
    nodes.bus.latency: 350ns
    nodes.processor: server-2007
