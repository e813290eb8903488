format: 1
description: AWS's Elastic Network Adapter on a Nitro instance, used through TCP
transports: [tcp]
values:
  - assumed: as recalled of AWS's limit on a flow within a cluster placement group; it is 5Gb/s outside one
    network.tcp.card.flow_rate: 10Gb/s
  - assumed: a few offloaded bursts
    network.tcp.card.flow_burst: 256KiB
  - assumed: as recalled of the driver's defaults, and of about 3 million frames a second
    network.tcp.card: {latency: 20us, queues: 8, interrupt_gap: 20us, frame_gap: 300ns}
  - calibration: the burst by which a long ping-pong outruns a stream; the frame rate from short collectives
    case: tcp-c5n-ompi-2019
    network.tcp.card: {flow_burst: 1MB, frame_gap: 550ns}
  - calibration: >-
      a rank takes in all that has come before its call returns, so that the two ways of osu_bibw take
      turns. That may be the library's doing, but has been seen with this card alone
    case: tcp-c5n-ompi-2019
    mpi.poll_batch: 0
