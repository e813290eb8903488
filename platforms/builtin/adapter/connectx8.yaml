format: 1
description: NVIDIA ConnectX-8, XDR or 800 Gb/s
extends: connectx7
suits: {transports: [infiniband, roce], links: [xdr], up_to: 800Gb/s}
values:
  - assumed: ConnectX-7 at twice the rate; no measurement of this card was at hand
    network.adapter.stream_rate: 108GB/s
