title: Three cheap links or one fast one
teaser: A bond gains nothing from sending both ways, and locks up.
scenario: bonding-vs-gigabit
set: {nodes: 2, count: 1}
shows: retransmissions
story: >
  In 2002, before buying 64 more nodes, a user compared gigabit Ethernet with a bond of three Fast Ethernet cards.
  Pairs of ranks swapped long messages, either in turn with blocking calls or at once with non-blocking ones. On one
  link, sending both ways at once doubled the rate. On the bond it gained nothing, and sometimes locked up.
question: Every link can carry both directions at once. On a PC of that day, what should the bond gain from that?
choices:
  It should double: both_ways(bond_both) > 1.9 * both_ways(bond_turns)
  Something, but less than one link does: 1.2 < both_ways(bond_both) / both_ways(bond_turns) < 1.8
  Nothing: both_ways(bond_both) < 1.1 * both_ways(bond_turns)
controls:
  - {key: calls, label: Calls, values: [blocking, non-blocking: nonblocking]}
  - {key: wiring, label: Network, values: [one link: single, three bonded: bonded, gigabit]}
runs:
  one_turns: {}
  one_both: {calls: nonblocking}
  bond_turns: {wiring: bonded}
  bond_both: {wiring: bonded, calls: nonblocking}
  gigabit: {wiring: gigabit}
  gigabit_both: {wiring: gigabit, calls: nonblocking}
  poor_turns: {wiring: bonded, nodes.bus.efficiency: 0.5}
  poor_both: {wiring: bonded, calls: nonblocking, nodes.bus.efficiency: 0.5}
explanation: >
  One link gains {both_ways(one_both) / both_ways(one_turns)} times, and the bond only
  {both_ways(bond_both) / both_ways(bond_turns)}. Its three cards and both directions share one PCI bus and one
  processor, and frames that overtake each other are sent again. Gigabit all but fills that bus in one direction,
  and gains nothing from two. A poor bus is a *hypothesis* for the rest of the
  loss; the real cause was never found.

  The lock-up stays a mystery. TCP recovers from frames that are late or lost, and no simulated run hangs. "I cannot
  tell" is sometimes the right answer.
see: See [the case](cases/bonding.md#three-bonded-cards-against-gigabit).
holds:
  - both_ways(gigabit_both) < both_ways(gigabit)
  - both_ways(one_both) > 1.85 * both_ways(one_turns) and retransmissions(bond_both) > 0
  - both_ways(gigabit) > both_ways(bond_both) and both_ways(poor_both) < 1.3 * both_ways(poor_turns)
exercises:
  - question: Give the nodes a bus that reaches only half its rate. How much does the bond gain now?
    try: ["run --set nodes.bus.efficiency=0.5"]
    answer: It gains {both_ways(poor_both) / both_ways(poor_turns)} times, which is nearer to the report.
  - question: Which network should the user buy? What would you still want to know?
    answer: >
      For speed, gigabit: at best {both_ways(gigabit)} MB/s against {both_ways(bond_both)}, with a third of the slots, cables
      and switch ports. The prices are not known, nor whether the application needs the speed.
