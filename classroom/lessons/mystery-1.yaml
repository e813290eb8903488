title: The shorter message is slower
teaser: 512 bytes take twice as long as 4,096, but only at 4 ranks a node.
scenario: pairs-512-vs-4096
set: {nodes: 2, count: 4500}
shows: unexpected
story: >
  A user paired up the nodes of a DDR cluster, and let each rank stream a million messages to its partner. At 4
  ranks a node, messages of 512 bytes took twice as long as those of 4,096. At 1, 2 and 8 ranks a node all was
  ordinary, and so were the standard benchmarks.

  In this shorter replay something interrupts the fourth core of one node, once, for a millisecond. That comes
  after the few messages that the timeline has room for, so watch the figures.
question: The stream would take about 8 ms in all. What can one lost millisecond do to it?
choices:
  It adds at most that millisecond: seconds(flood) - seconds(quiet) < 0.0012
  It can slow every later message: per_message(flood) > 5 * per_message(quiet)
controls:
  - {key: per_node, label: Ranks on a node, values: [1, 2, 4, 8]}
  - {key: size, label: Message size, values: [512 B: 512, 4096 B: 4096]}
runs:
  flood: {per_node: 4}
  quiet: {per_node: 4, pause: 0s}
  long: {per_node: 4, size: 4096}
  full: {per_node: 8}
  full_long: {per_node: 8, size: 4096}
  windowed: {per_node: 4, window: 64}
explanation: >
  The real cause was never found, and this is a *hypothesis*. Eager messages need no receive, so they pile up
  while the receiver is away. Its pool of buffers runs out, new ones are made more slowly than messages arrive, and
  it never catches up: {unexpected(flood)} messages wait at once. Each costs {per_message(flood)} us, against
  {per_message(long)} for 4,096 bytes.

  At 1 and 2 ranks a node the interrupted core is idle. At 8, or with 4,096 bytes, each stream is too slow to use up
  the spare buffers in a millisecond. But the core, the pause, its moment and the cost of new memory were all chosen
  to match the report, so the match proves nothing.
see: See [the case](cases/pairs-512-vs-4096.md).
holds:
  - per_message(flood) > 1.5 * per_message(long) and per_message(full) < per_message(full_long)
  - 0.007 < seconds(quiet) - 0.1 < 0.009 and per_message(windowed) < 0.25 * per_message(flood)
exercises:
  - question: Let the receiver acknowledge every 64 messages, as the benchmarks do. Why did they show nothing?
    try: ["run --per-node 4 --set size=512 --set window=64"]
    answer: >
      A message then takes {per_message(windowed)} us, not {per_message(flood)}. The sender can be only 64 ahead,
      so the pool never runs out.
  - question: What would you look at on the real cluster to prove the hypothesis wrong?
    answer: >
      Each pair's time, and the receivers' memory. It needs one slow pair whose receiver grows by some KiB a
      message. If all pairs are slow and none grows, it is wrong.
