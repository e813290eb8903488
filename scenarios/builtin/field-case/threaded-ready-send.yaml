format: 1
description: Threads' sends and receives stay open once the receiving thread stops reposting
about: >
  On each of 32 nodes, one thread keeps a few any-source receives posted while seven compute and
  send. Under MVAPICH2 1.8.1 the job hung with 48,062 of 50,339 sends and 47,296 receives complete,
  in any send mode. The cause was never confirmed. A receiver that stops reposting can produce that;
  when it stops, and the share of short messages, were chosen to give counts like those.
platform:
  nodes: {count: 32, sockets: 2, cores_per_socket: 4, bus: pcie1-x8, processor: server-2007}
  network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
  mpi: {library: mvapich2-1.8}
per_node: 1
threads: 8
params:
  tasks: 225  # for each sending thread
  work: 1ms
  short: 1KiB
  long: 32KiB
  short_share: 0.25
  pool: 16
  stops_at: 0.94  # the share of its receives that a receiver which stops has posted
sweep:
  receiver: [reposts, stops]
  mode: [ready, standard, sync]
require:
  - {that: ranks > 1 and threads > 1, message: it needs two ranks and two threads at least}
  - {that: pool > 0, message: the pool needs at least one receive}
program:
  - if: thread == 0
    then:
      - let:
          due: tasks * (threads - 1)
          posts: due if receiver == 'reposts' else int(due * stops_at)
      - repeat: posts
        as: posted
        do:
          - if: posted >= pool
            then: [waitany: {request: incoming, every: 5us}]
          - irecv: {from: any, request: incoming}
      - wait: {request: incoming, every: 5us}
    else:
      - repeat: tasks
        as: task
        do:
          - compute: work * (0.5 + random())
          - isend:
              to: (rank + 1 + (task * threads + thread) % (ranks - 1)) % ranks
              size: short if random() < short_share else long
              mode: mode
              request: outgoing
          - test: outgoing
      - wait: {request: outgoing, every: 5us}
