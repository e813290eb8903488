title: Sharing an adapter
teaser: Do more ranks on a node get more out of its network card?
scenario: lesson-sharing
story: >
  Two nodes each have one network card, or *adapter*, for EDR InfiniBand at 12,500 MB/s. From 1 to 16 ranks on one
  node stream messages to partners on the other.
question: When do 8 pairs together move about 8 times as much as one pair?
choices:
  With messages of any size: together(long_8) > 6 * together(long_1) and together(short_8) > 6 * together(short_1)
  With long messages only: together(long_8) > 6 * together(long_1) and together(short_8) < 6 * together(short_1)
  With short messages only: together(long_8) < 1.1 * together(long_1) and together(short_8) > 7 * together(short_1)
controls:
  - {key: per_node, label: Ranks on a node, values: [1, 2, 4, 8, 16]}
  - {key: size, label: Message size, values: [8 B: 8, 64 KiB], start: 64 KiB}
runs:
  long_1: {}
  long_4: {per_node: 4}
  long_8: {per_node: 8}
  short_1: {size: 8}
  short_8: {size: 8, per_node: 8}
  short_16: {size: 8, per_node: 16}
  ports: {per_node: 4, network.ports: 2}
  cards: {per_node: 4, network.adapters: 2}
explanation: >
  With 64 KiB, eight pairs move {together(long_8) / together(long_1)} times as much as one, since one core keeps the
  link nearly full. With 8 bytes they move {together(short_8) / together(short_1)} times as much: the limit is a
  core's time for each message, and each pair brings its own cores.

  So a benchmark between two ranks flatters a full node for long messages, and slights it for short ones.
holds:
  - together(long_1) > 0.9 * 12500 and together(short_16) < 15.5 * together(short_1)
  - together(ports) < 1.3 * together(long_4) and together(cards) > 1.9 * together(long_4)
exercises:
  - question: Do 16 pairs move 16 times as many short messages as one? What else could they be waiting for?
    answer: >
      They move {together(short_16) / together(short_1)} times as many. The adapter too takes time for each message,
      and its *message rate* begins to tell.
  - question: Which doubles the bandwidth, a second port on the card or a second card? What do two ports still share?
    try:
      - "run --set size=64KiB --set per_node=4 --set network.ports=2"
      - "run --set size=64KiB --set per_node=4 --set network.adapters=2"
    answer: >
      A second card gives {together(cards) / together(long_4)} times as much, and a second port
      {together(ports) / together(long_4)} times. Two ports share the card's slot on the PCIe bus.
