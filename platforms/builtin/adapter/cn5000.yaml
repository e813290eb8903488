format: 1
description: Cornelis CN5000 SuperNIC, 400 Gb/s
extends: hfi1
suits: {transports: [omni-path], up_to: 400Gb/s}
values:
  - source: libfabric's fi_opx(7)
    mpi.provider: opx
    network.adapter.mtu: 10240
  - assumed: its maker's claims as recalled, which are about 1 us and several hundred million messages a second
    network.adapter:
      latency: 250ns
      request_time: 5ns
      message_gap: 2.5ns
      dma_call: 1.5us
      stream_rate: 52GB/s
      inline_rate: 9GB/s
      pio_rate: 40GB/s
      register_call: 1.5us
      register_page: 40ns
