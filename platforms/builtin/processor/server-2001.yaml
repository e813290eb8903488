format: 1
description: A Pentium III or early Pentium 4 machine
values:
  - assumed: typical of its day
    nodes.processor: {clock: 1.4, flops_per_cycle: 1}
  - assumed: typical of its day
    nodes.memory:
      capacity: 512MiB
      cache: 512KiB
      copy_rate: 1.5GB/s
      uncached_copy_rate: 250MB/s
      arrival_copy_rate: 350MB/s
      bandwidth: 800MB/s
      socket_link: 1GB/s
      reduce_rate: 400MB/s
      same_socket: {latency: 300ns, rate: 400MB/s}
      cross_socket: {latency: 300ns, rate: 400MB/s}
    nodes.kernel:
      page_fault: 8us
      page_release: 1us
      cross_copy_call: 4us
      cross_copy_rate: 800MB/s
      time_slice: 50ms
      context_switch: 5us
      wake_up: 10us
  - assumed: the network stack of Linux 2.4
    network.tcp:
      system_call: 2us
      send_time: 4us
      receive_time: 4us
      frame_time: 1us
      interrupt_time: 5us
      out_of_order_time: 2us
      copy_rate: 500MB/s
      initial_window: 2
      max_reordering: 127
      probe_timeout: 0s
  - assumed: tcp_moderate_cwnd of Linux up to 2.6.25, as recalled
    network.tcp.max_burst: 3
