format: 1
description: A Westmere or Sandy Bridge server
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.6, flops_per_cycle: 8}
  - assumed: typical of its day
    nodes.memory:
      capacity: 48GiB
      cache: 16MiB
      copy_rate: 12GB/s
      uncached_copy_rate: 5GB/s
      arrival_copy_rate: 6GB/s
      bandwidth: 30GB/s
      socket_link: 12GB/s
      reduce_rate: 4GB/s
      same_socket: {latency: 60ns, rate: 8GB/s}
      cross_socket: {latency: 300ns, rate: 3GB/s}
    nodes.bus.far_latency: 150ns
    nodes.kernel:
      page_fault: 1.5us
      page_release: 300ns
      cross_copy_call: 1us
      cross_copy_rate: 8GB/s
      time_slice: 3ms
      context_switch: 2us
      wake_up: 5us
  - assumed: the network stack of Linux 3
    network.tcp:
      system_call: 500ns
      send_time: 800ns
      receive_time: 800ns
      frame_time: 80ns
      interrupt_time: 1.5us
      out_of_order_time: 400ns
      copy_rate: 5GB/s
