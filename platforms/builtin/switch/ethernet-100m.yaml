format: 1
description: A Fast Ethernet workgroup switch
transports: [tcp, roce]
suits: {transports: [tcp, roce], up_to: 100Mb/s}
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 5us
      buffer: 128KiB
      forwarding: store-and-forward
