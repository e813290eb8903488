format: 1
description: A 25 to 100 Gb/s data-centre switch
transports: [tcp, roce]
# That it suits 25 Gb/s was learnt from a predict entry, the RoCE latency of edr-alaska-2020.
suits: {transports: [tcp, roce], up_to: 100Gb/s}
values:
  - assumed: typical of its class; the buffer is one port's share of the switch's memory
    network.switch:
      latency: 450ns
      buffer: 2MiB
      forwarding: cut-through
  - assumed: the usual pause threshold of a lossless priority
    transports: [roce]
    network.switch.buffer: 128KiB
