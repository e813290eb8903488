format: 1
description: A single-core Xeon or Opteron server
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.4, flops_per_cycle: 2}
  - assumed: typical of its day
    nodes.memory:
      capacity: 2GiB
      cache: 1MiB
      copy_rate: 4GB/s
      uncached_copy_rate: 900MB/s
      arrival_copy_rate: 1.1GB/s
      bandwidth: 3GB/s
      socket_link: 2GB/s
      reduce_rate: 1GB/s
      same_socket: {latency: 250ns, rate: 1GB/s}
      cross_socket: {latency: 300ns, rate: 900MB/s}
    nodes.kernel:
      page_fault: 4us
      page_release: 700ns
      cross_copy_call: 3us
      cross_copy_rate: 2.5GB/s
      time_slice: 100ms
      context_switch: 4us
      wake_up: 8us
  - calibration: the copy of a rank's own block in a long alltoall
    case: sdr-topspin-2006
    nodes.memory.uncached_copy_rate: 500MB/s
  - assumed: the network stack of early Linux 2.6
    network.tcp:
      system_call: 1.2us
      send_time: 2.5us
      receive_time: 2.5us
      frame_time: 500ns
      interrupt_time: 4us
      out_of_order_time: 1us
      copy_rate: 1.2GB/s
      initial_window: 3
      max_reordering: 127
      probe_timeout: 0s
  - assumed: tcp_moderate_cwnd of Linux up to 2.6.25, as recalled
    network.tcp.max_burst: 3
