format: 1
description: "Intel Xeon Silver 4116 (Skylake): 12 cores, 6 channels of DDR4-2400"
extends: xeon-gold-6142
values:
  - assumed: the maker's base clock and vector units, as recalled
    nodes.processor: {clock: 2.1, flops_per_cycle: 16}
  - source: github.com/hpc-uk/archer-benchmarks; its STREAM triad of 62 GB/s leaves out the lines read to be written
    nodes.cores_per_socket: 12
    nodes.processor: {cores: 12}
    nodes.memory.bandwidth: 83GB/s
  - assumed: the caches as recalled, and a clock a fifth slower than the Gold 6142's
    nodes.memory:
      capacity: 96GiB
      cache: 28MiB
      copy_rate: 18GB/s
      shared_copy_rate: 8GB/s
      reduce_rate: 5GB/s
      socket_link: 16GB/s
  - calibration: the fitted ping-pong
    case: omnipath-tesseract-2019
    nodes.memory.shared_copy_rate: 6GB/s
