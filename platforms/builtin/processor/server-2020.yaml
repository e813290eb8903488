format: 1
description: An EPYC, Ice Lake or later server
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.4, flops_per_cycle: 16}
  - assumed: typical of its day
    nodes.memory:
      capacity: 256GiB
      cache: 64MiB
      copy_rate: 30GB/s
      uncached_copy_rate: 11GB/s
      arrival_copy_rate: 14GB/s
      bandwidth: 140GB/s
      socket_link: 50GB/s
      reduce_rate: 10GB/s
      same_socket: {latency: 50ns, rate: 18GB/s}
      cross_socket: {latency: 280ns, rate: 6GB/s}
    nodes.bus.far_latency: 120ns
    nodes.kernel:
      page_fault: 0.8us
      page_release: 150ns
      cross_copy_call: 1us
      cross_copy_rate: 14GB/s
      time_slice: 3ms
      context_switch: 1.5us
      wake_up: 3us
  - assumed: an EPYC with many dies
    from_cores: 48
    nodes.memory.cache: 192MiB
  - assumed: the network stack of Linux 5
    network.tcp:
      system_call: 400ns
      send_time: 700ns
      receive_time: 700ns
      frame_time: 40ns
      interrupt_time: 1us
      out_of_order_time: 300ns
      copy_rate: 9GB/s
