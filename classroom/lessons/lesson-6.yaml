title: Bonding
teaser: Are three links three times as fast as one?
scenario: lesson-bonding
shows: retransmissions
story: >
  Linux can join each node's three Fast Ethernet links, of 94 Mb/s each, into one *bond*. Node 0 streams the same
  amount to each of 1 to 6 peers. The mode `balance-rr` sends frames on the links in turn, while `802.3ad` picks
  one link for each peer by a hash of its address.
question: Under `802.3ad`, how many links' worth does the stream to a single peer get?
choices:
  One: together(hashed_1) < 1.1 * 94
  About two: 1.5 * 94 < together(hashed_1) < 2.5 * 94
  All three: together(hashed_1) > 2.7 * 94
controls:
  - {key: peers, label: Peers, values: [1, 2, 3, 4, 5, 6]}
  - {key: network.bonding.mode, label: Bonding mode, values: [802.3ad, balance-rr, balance-alb]}
runs:
  hashed_1: {}
  hashed_2: {peers: 2}
  hashed_3: {peers: 3}
  turns_1: {network.bonding.mode: balance-rr}
  turns_3: {network.bonding.mode: balance-rr, peers: 3}
  turns_6: {network.bonding.mode: balance-rr, peers: 6}
  dealt_3: {network.bonding.mode: balance-alb, peers: 3}
  dealt_4: {network.bonding.mode: balance-alb, peers: 4}
  dealt_6: {network.bonding.mode: balance-alb, peers: 6}
explanation: >
  `802.3ad` gives a stream one link, {together(hashed_1)} Mb/s, and the run lasts until the fullest link is done.
  Here two of three peers share a link, so three peers get {together(hashed_3)} Mb/s, less than two peers do. That
  is luck. `balance-rr` nearly fills all three links for any number of peers: {together(turns_1)} Mb/s for one.

  Why hash, then? Frames on different links can overtake each other, and TCP takes that for loss. With six peers
  `balance-rr` sends {retransmissions(turns_6)} frames again, though nothing was dropped. That costs little here,
  but at a gigabit two links can be slower than one.
see: See [the bonding cases](cases/bonding.md#one-stream-over-a-bond).
holds:
  - together(hashed_3) < together(hashed_2) and retransmissions(turns_6) > 10 and together(turns_6) > 2.7 * 94
  - min(together(dealt_3), together(dealt_6)) > 2.9 * 94 and together(dealt_4) < 2.1 * 94
exercises:
  - question: "`balance-alb` deals the peers round the links. At which numbers of peers is the bond full?"
    answer: >
      At 3 and 6, with {together(dealt_3)} and {together(dealt_6)} Mb/s. With 4, one link has two peers and takes
      twice as long as the others, which gives {together(dealt_4)}.
  - question: How likely is a hash to put three peers on three different links? Try your luck with other seeds.
    try: ["run --set network.bonding.mode=802.3ad --seed 2"]
    answer: The second peer must miss the first, and the third both, so it is 2/3 x 1/3, or 2 times in 9.
