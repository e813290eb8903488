format: 1
description: Cornelis CN5000 switch, 48 ports of 400 Gb/s
transports: [omni-path]
suits: {transports: [omni-path], up_to: 400Gb/s}
values:
  - source: Cornelis Networks' white paper on congestion
    network.routing: adaptive
  - assumed: none is published; a latency and a buffer like those of other switches of its rate
    network.switch:
      latency: 170ns
      buffer: 512KiB
      forwarding: cut-through
