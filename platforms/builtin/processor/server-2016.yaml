format: 1
description: A Sandy Bridge to Cascade Lake server
values:
  - assumed: typical of its day
    nodes.processor: {clock: 2.4, flops_per_cycle: 16}
  - assumed: typical of its day
    nodes.memory:
      capacity: 128GiB
      cache: 20MiB
      copy_rate: 16GB/s
      uncached_copy_rate: 6GB/s
      arrival_copy_rate: 10GB/s
      reduce_rate: 6GB/s
      same_socket: {latency: 70ns, rate: 9GB/s}
      cross_socket: {rate: 4GB/s}
    nodes.bus.far_latency: 120ns
    nodes.kernel:
      page_fault: 1us
      page_release: 250ns
      cross_copy_call: 0.8us
      cross_copy_rate: 10GB/s
      time_slice: 3ms
      context_switch: 2us
      wake_up: 4us
  - calibration: the collectives on full nodes
    case: edr-alaska-2020
    nodes.memory: {bandwidth: 45GB/s, socket_link: 14GB/s, cross_socket.latency: 300ns}
  - assumed: Haswell and Broadwell
    from_cores: 12
    nodes.memory.cache: 32MiB
  - assumed: Skylake and later, with six memory channels and 1 MiB of private cache to a core
    from_cores: 20
    nodes.memory: {cache: 48MiB, bandwidth: 85GB/s, socket_link: 24GB/s}
  - assumed: the network stack of Linux 4
    network.tcp:
      system_call: 500ns
      send_time: 800ns
      receive_time: 800ns
      frame_time: 60ns
      interrupt_time: 1.2us
      out_of_order_time: 400ns
      copy_rate: 6GB/s
