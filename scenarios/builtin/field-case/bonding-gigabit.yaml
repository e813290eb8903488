format: 1
description: One stream over two bonded gigabit cards can be slower than over one
about: >
  Two dual 1.4 GHz Pentium III hosts with gigabit cards on 64-bit, 66 MHz PCI. The measured figures
  are NetPIPE's as posted; a reply blamed reordering, and no cause was confirmed. The cards and the
  window are assumed. The kernel's cost for a frame was chosen so that one link just fills a
  processor, as the one-link figure suggests: the result is an illustration, not a prediction.
platform:
  extends: bonded-fast-ethernet
  nodes: {count: 2, sockets: 2, bus: pci-64-66}
  network:
    link: 1Gb/s
    adapter: pro1000
    topology: {kind: direct}
    tcp: {send_buffer: 256KiB, receive_buffer: 256KiB, send_time: 7.5us, receive_time: 7.5us}
nodes: 2
params: {size: 4MiB, count: 4}
sweep:
  cards:
    one: {network.adapters: 1, network.bonding.mode: none}
    two: {network.adapters: 2}
program:
  - time: round_trips
    do:
      - repeat: count
        do:
          - if: rank == 0
            then: [send: {to: 1, size: size}, recv: {from: 1}]
            else: [recv: {from: 0}, send: {to: 0, size: size}]
metrics:
  throughput: {value: "2 * size * count / elapsed(round_trips, 0)", unit: Mb/s}
measured:
  - {if: cards == 'one', throughput: 863Mb/s, source: "NetPIPE; Beowulf list, November 2002"}
  - {if: cards == 'two', throughput: 650Mb/s, source: "NetPIPE; Beowulf list, November 2002"}
