format: 1
description: Mellanox ConnectX-5 as the card of Slingshot 10, 100 Gb/s
extends: connectx5
transports: [slingshot]
suits: {transports: [slingshot], up_to: 100Gb/s}
values:
  - assumed: it speaks RoCE v2, through rxm, and Ethernet's coding adds to its latency
    mpi.provider: rxm
    network.adapter: {packet_overhead: 82, latency: 400ns}
  - calibration: its ping-pong through one switch
    case: slingshot-archer2-2020
    network.adapter: {latency: 650ns, fetch_time: 380ns}
