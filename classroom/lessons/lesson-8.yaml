title: Collective algorithms
teaser: What is the fastest way to add up a vector?
scenario: lesson-collectives
story: >
  Eight ranks on eight nodes add up a vector so that all have the sum: an *allreduce*. *Recursive doubling* swaps
  the whole vector in each of 3 steps. The *ring* passes on an eighth of it in each of 14. A step costs a latency,
  plus its bytes over the bandwidth.
question: Which is faster?
choices:
  Recursive doubling, at every size: allreduce(doubling_short) < allreduce(ring_short) and allreduce(doubling_long) < allreduce(ring_long)
  The ring, at every size: allreduce(doubling_short) > allreduce(ring_short) and allreduce(doubling_long) > allreduce(ring_long)
  Doubling for short vectors, and the ring for long ones: allreduce(doubling_short) < allreduce(ring_short) and allreduce(doubling_long) > allreduce(ring_long)
  The ring for short vectors, and doubling for long ones: allreduce(doubling_short) > allreduce(ring_short) and allreduce(doubling_long) < allreduce(ring_long)
controls:
  - {key: size, label: Vector, values: [64 B: 64, 256 B: 256, 1 KiB, 4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB]}
  - {key: algorithm, label: Algorithm, values: [recursive doubling: recursive-doubling, ring]}
runs:
  doubling_short: {}
  doubling_long: {size: 1MiB}
  ring_short: {algorithm: ring}
  ring_long: {algorithm: ring, size: 1MiB}
  halving_short: {algorithm: rabenseifner}
  halving_long: {algorithm: rabenseifner, size: 1MiB}
  seven: {nodes: 7}
explanation: >
  At 64 bytes only the steps count, and doubling is {allreduce(ring_short) / allreduce(doubling_short)} times as
  fast. At 1 MiB only the bytes count. The ring sends 14/8 of the vector and adds up 7/8, where doubling sends and
  adds it three times, so the ring is {allreduce(doubling_long) / allreduce(ring_long)} times as fast.

  Where the curves cross depends on the network, the cores and the ranks. A library therefore carries several
  algorithms, and rules to choose among them. Those were tuned on another machine, which is why a real allreduce
  curve often has a step.
see: See [the algorithms](models/collectives.md).
holds:
  - allreduce(doubling_short) < allreduce(halving_short) < allreduce(ring_short)
  - 0.85 < allreduce(halving_long) / allreduce(ring_long) < 1.15
  - allreduce(seven) > allreduce(doubling_short)
exercises:
  - question: >
      Rabenseifner's algorithm halves the vector in three steps, and doubles it again in three more. Place its curve
      before you run it.
    try: ["run --set algorithm=[recursive-doubling,ring,rabenseifner]"]
    answer: >
      With 6 steps it lies between the two at 64 bytes: {allreduce(halving_short)} us, against
      {allreduce(doubling_short)} and {allreduce(ring_short)}. It sends as many bytes as the ring, so at 1 MiB they
      are alike: {allreduce(halving_long)} and {allreduce(ring_long)} us.
  - question: Is recursive doubling faster on 7 ranks than on 8? Find the reason in the timeline.
    try: ["run --set algorithm=recursive-doubling --set size=64 --nodes 7"]
    answer: >
      It is slower: {allreduce(seven)} us against {allreduce(doubling_short)}. Doubling needs a power of two, so
      three ranks first hand their vectors to a neighbour and get the sum back at the end. That makes 4 steps.
