title: Fifteen ranks pass, sixteen hang
teaser: One more rank, and a standard benchmark never ends.
scenario: reduce-scatter-16
set: {per_node: 8}
story: >
  A benchmark called `MPI_Reduce_scatter` a thousand times on a vector of a few numbers. It passed on 15 ranks and
  hung on 16, with six ranks still in that call and ten in the barrier after it. The user suspected the algorithm.
question: On a sound network, can the library's algorithm hang on 16 ranks?
choices:
  Yes, as it is: hangs(sound)
  Yes, if no send is eager: unsafe(sound) and not hangs(sound)
  No, something beneath it must break: not unsafe(sound) and hangs(lost)
controls:
  - {key: ranks, label: Ranks, values: [15, 16], start: 16}
  - key: fault
    label: The network
    values: [is sound: none, loses a completion: completion, stops refilling a queue: queue]
runs:
  sound: {}
  lost: {fault: completion}
  stalled: {fault: queue}
  lost_15: {fault: completion, ranks: 15}
  stalled_15: {fault: queue, ranks: 15}
  other_15: {fault: queue, ranks: 15, victim: 5}
explanation: >
  The algorithm has no wait cycle, even if no send is eager. But with so short a vector the upper eight ranks only
  send, and nothing holds them back: each streams tiny messages to the rank 8 below it.

  The real cause was never found. The *hypothesis* is that one connection wedges under that one-way stream. Two different
  faults between ranks 12 and 4 both leave six ranks in the call and ten in the barrier, so the symptoms cannot tell
  them apart.
see: See [the case](cases/three-hangs.md#reduce_scatter-on-16-ranks).
holds:
  - hangs(stalled) and not hangs(lost_15) and not hangs(stalled_15) and hangs(other_15)
exercises:
  - question: Only two ranks are in the wait cycle. Why are all sixteen stuck?
    answer: Ranks 0 to 3 need rank 4's part of the sum, and the barrier lets nobody go until all have come.
  - question: Does the replay explain why 15 ranks passed? Move the fault to rank 5.
    try: ["run --set fault=queue --set victim=5  # exits 3"]
    answer: No. With the fault at rank 5 both jobs hang; rank 4 merely happens to receive nothing in a job of 15.
