format: 1
description: Intel Omni-Path 100 host fabric interface, 100 Gb/s
transports: [omni-path]
suits: {transports: [omni-path], up_to: 100Gb/s}
values:
  - source: libfabric's fi_opx(7)
    network.adapter.mtu: 8192
  - assumed: >-
      published figures as recalled, which are about 1 us through one switch, 12.3 GB/s, 150 million
      messages a second and PIO at 3 to 6 GB/s, or from all cores what PCIe 3 carries in writes of 64 bytes
    mpi.provider: psm2
    network.adapter:
      packet_overhead: 72
      latency: 200ns
      request_time: 10ns
      message_gap: 6.5ns
      fetch_time: 1us
      dma_call: 2us
      stream_rate: 14GB/s
      inline_rate: 5.5GB/s
      pio_rate: 10GB/s
      gets: false
      register_call: 2us
      register_page: 60ns
  - calibration: its alltoall of 1 and 4 KiB
    case: omnipath-tesseract-2019
    network.adapter.pio_rate: 8.5GB/s
