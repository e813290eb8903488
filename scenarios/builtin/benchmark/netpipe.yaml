format: 1
description: NetPIPE ping-pong time, half a round trip
platform: ddr-8x8
ranks: 2
sweep:
  size: [
    1, 2, 3, 4, 6, 8, 12, 13, 16, 19, 21, 24, 27, 29, 32, 35, 45, 48, 51, 61, 64, 67, 93, 96, 99,
    125, 128, 131, 189, 192, 195, 253, 256, 259, 381, 384, 387, 509, 512, 515, 765, 768, 771, 1021,
    1024, 1027, 1533, 1536, 1539, 2045, 2048, 2051, 3069, 3072, 3075, 4093, 4096, 4099, 6141, 6144,
    6147, 8189, 8192, 8195, 12285, 12288, 12291, 16381, 16384, 16387, 24573, 24576, 24579, 32765,
    32768, 32771, 49149, 49152, 49155, 65533, 65536, 65539, 98301, 98304, 98307, 131069, 131072,
    131075, 196605, 196608, 196611, 262141, 262144, 262147, 393213, 393216, 393219, 524285, 524288,
    524291, 786429, 786432, 786435, 1048573, 1048576, 1048579, 1572861, 1572864, 1572867, 2097149,
    2097152, 2097155, 3145725, 3145728, 3145731, 4194301, 4194304, 4194307, 6291453, 6291456,
    6291459, 8388605, 8388608, 8388611]
params:
  # Past the 16 messages after which a library may set up an RDMA ring.
  warmup: 20 if size <= 128KiB else 2
  iterations: 16 if size <= 128KiB else 2
require:
  - that: ranks == 2
    message: netpipe runs on exactly 2 ranks; use --nodes 2 --per-node 1, or --nodes 1 --per-node 2
program:
  - repeat: warmup
    do: &iteration
      - if: rank == 0
        then:
          - send: {to: 1 - rank, size: size}
          - recv: {from: 1 - rank}
        else:
          - recv: {from: 1 - rank}
          - send: {to: 1 - rank, size: size}
  - time: loop
    do:
      - {repeat: iterations, do: *iteration}
metrics:
  latency:
    value: elapsed(loop, 0) / (2 * iterations)
    unit: us
  bandwidth:
    value: 2 * size * iterations / elapsed(loop, 0)
    unit: Mb/s
