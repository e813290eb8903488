format: 1
description: iperf3's TCP throughput, as its receiver counts it
platform: 10gbe-32
layer: sockets
nodes: 2
ranks: 2 * streams
sweep:
  size: 128KiB   # -l
params:
  streams: 1     # -P; each has a thread at both ends, as from release 3.16
  writes: max(8, min(2048, max(8MiB, 48MiB / max(streams, 1)) / max(size, 1)))
  warmup: writes / 4
require:
  - that: ranks == 2 * streams and nodes <= 2
    message: iperf3 has a process at each end of each stream, on 1 or 2 nodes; set streams, and not the ranks
program:
  - let: {peer: (rank + streams) % ranks}
  - if: rank < streams
    then:
      - {repeat: warmup, do: [&write {send: {to: peer, size: size}}]}
    else:
      - {repeat: warmup, do: [recv: {from: peer}]}
  - barrier
  # The real streams all run for the same time. Here they run until the first has had its writes.
  - time: run
    do:
      - if: rank == 0
        then:
          - {repeat: writes, do: [*write]}
          - {repeat: streams - 1, as: i, do: [send: {to: i + 1, size: 0}]}
      - if: 0 < rank < streams
        then:
          - irecv: {from: 0, request: stop}
          - {repeat: 32 * writes, do: [*write, test: stop, {if: done, then: [break]}]}
          - waitall
      - if: rank < streams
        then:
          - send: {to: peer, size: 0, tag: 1}
        else:
          - repeat: 32 * writes + 1
            do: [recv: {from: peer, tag: any}, {if: last_tag == 1, then: [break]}]
metrics:
  bandwidth: {value: (bytes - streams * warmup * size) / span(run), unit: MB/s}
  bit_rate: {value: (bytes - streams * warmup * size) / span(run), unit: Gb/s}
