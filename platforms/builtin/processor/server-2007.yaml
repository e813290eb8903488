format: 1
description: A quad-core Xeon server with a front-side bus
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.5, flops_per_cycle: 4}
  - assumed: typical of its day
    nodes.memory:
      capacity: 16GiB
      cache: 6MiB
      copy_rate: 8GB/s
      uncached_copy_rate: 1.5GB/s
      arrival_copy_rate: 1.8GB/s
      bandwidth: 4.5GB/s
      socket_link: 4GB/s
      reduce_rate: 2GB/s
      same_socket: {latency: 100ns, rate: 6GB/s}
      cross_socket: {latency: 300ns, rate: 1.2GB/s}
    nodes.kernel:
      page_fault: 3us
      page_release: 500ns
      cross_copy_call: 1.8us
      cross_copy_rate: 6GB/s
      time_slice: 100ms
      context_switch: 3us
      wake_up: 6us
  - calibration: the fitted bandwidth of eager messages
    case: ddr-lcc2-2019
    nodes.memory.snoop_rate: 1.3GB/s
  - assumed: the network stack of Linux 2.6
    network.tcp:
      system_call: 700ns
      send_time: 1.5us
      receive_time: 1.5us
      frame_time: 200ns
      interrupt_time: 2.5us
      out_of_order_time: 700ns
      copy_rate: 2.2GB/s
      initial_window: 3
      max_reordering: 127
      probe_timeout: 0s
  - assumed: tcp_moderate_cwnd of Linux up to 2.6.25, as recalled
    network.tcp.max_burst: 3
