format: 1
description: Reduce_scatter hangs on 16 ranks and not on 15, which takes a fault in the transport
about: >
  IMB's Reduce_scatter under MVAPICH2 0.9.5 passed on 15 ranks and hung on 16, on two machines or four,
  with ten ranks in the next barrier and six in the collective. The cause was never confirmed. A
  healthy transport finishes all of them; a fault injected at one rank can produce the reported stacks.
platform:
  nodes: {count: 4, sockets: 4, cores_per_socket: 2, bus: pcie1-x8, processor: server-2004}
  network: {transport: infiniband, link: ddr-4x, adapter: infinihost3, topology: {kind: switch}}
  mpi: {library: mvapich2-0.9.5}
params:
  size: 16  # four floats in all; the stacks allow 4 to 32 bytes
  count: 1000
  victim: 4
  sender: 12
  fault_at: 200us
sweep:
  fault: [none, completion, queue]
  ranks: [15, 16]
  per_node: [8, 4]  # two machines, or four
program:
  - repeat: count
    do:
      - reduce_scatter: {size: size}
  - barrier
faults:
  - {kind: lost-completion, rank: sender, peer: victim, at: fault_at, if: fault == 'completion'}
  - {kind: stalled-receive-queue, rank: victim, at: fault_at, if: fault == 'queue'}
