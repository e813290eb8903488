title: Oversubscription and congestion
teaser: Can traffic that never crosses your path slow you down?
scenario: lesson-congestion
story: >
  Two *leaf* switches each have six nodes and one *uplink*, so the tree is *oversubscribed* 6 to 1. We time flow 1,
  from node 0 on the first leaf to node 6 on the second. Flow 2, from node 1 to node 7, shares the uplinks with it.
  Flows 3 to 6 go to node 7 from within the second leaf, and share no link with flow 1.
question: Flows 3 to 6 leave flow 2 only a fifth of node 7's link, which frees most of the uplink. What happens to flow 1?
choices:
  It gets faster: flow_1(six) > 1.1 * flow_1(two)
  Nothing: 0.9 < flow_1(six) / flow_1(two) < 1.1
  It gets slower: flow_1(six) < 0.5 * flow_1(two)
controls:
  - {key: flows, label: Flows, values: [1, 2, 3, 4, 5, 6], start: 2}
  - {key: network.topology.uplinks, label: Uplinks of a leaf, values: [1, 2]}
runs:
  one: {flows: 1}
  two: {}
  six: {flows: 6}
  wider: {flows: 6, network.topology.uplinks: 2}
  deeper: {flows: 6, network.switch.buffer: 4MiB}
  deeper_long: {flows: 6, network.switch.buffer: 4MiB, size: 32MiB}
explanation: >
  Alone, flow 1 gets {flow_1(one)} MB/s. Flow 2 takes half the uplink, and leaves it {flow_1(two)}.
  With all six it falls to {flow_1(six)} MB/s, while the uplink is mostly idle.

  InfiniBand drops no packets: a link sends only when the buffer at its far end has room. Flow 2's packets queue
  for node 7 until they fill the second leaf's buffer, and the link into that leaf stops for everybody. It moves
  only as they drain, so flow 1 runs at the rate of flow 2.

  This is *congestion spreading*: one busy node, such as a file server, can slow other people's jobs.
holds:
  - 2 * flow_1(six) < 1000 and flow_1(wider) > 0.95 * flow_1(one) and flow_1(deeper) > 0.95 * flow_1(two)
  - flow_1(deeper_long) < 0.6 * flow_1(deeper)
exercises:
  - question: Add a second uplink. Why does it help so much? Would it with more flows from the first leaf?
    answer: >
      Flow 1 gets {flow_1(wider)} MB/s, because the two flows now take different uplinks. A third flow would
      have to share one of them again.
  - question: Try a switch whose buffer holds a whole message. Does that cure it for longer messages too?
    try: ["run --set flows=6 --set network.switch.buffer=4MiB --set size=[1MiB,32MiB]"]
    answer: >
      At 1 MiB the spreading ends and only the sharing is left: {flow_1(deeper)} MB/s. At 32 MiB the buffer
      fills again: {flow_1(deeper_long)} MB/s.
  - question: Which cable is at the root of the trouble?
    try: ["explain"]
    answer: The one from the second leaf to node 7, which flow 1 never uses.
