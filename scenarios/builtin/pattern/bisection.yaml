format: 1
description: Effective bisection bandwidth, over random pairings of the nodes
about: >
  The ranks are paired at random, and each pair exchanges a large message. The share is their
  bandwidth over that of neighbouring ranks, which have a switch in common. A full fat tree has the
  cables for a share of 1, but static routes put several pairs on one link. Hoefler, Schneider and
  Lumsdaine (2008) found 0.55 to 0.60 in simulations of real fabrics.
platform: qdr-fat-tree
params:
  size: 1MiB
  pairings: 4
  both_ways: 1      # 0: only one rank of each pair sends
require:
  - {that: ranks % 2 == 0, message: pairs need an even number of ranks}
program:
  # Round 0 registers the buffers, round 1 pairs neighbours, and the rest pair at random.
  - repeat: pairings + 2
    as: round
    do:
      - let:
          place: rank if round < 2 else permute(rank, ranks, round)
          partner: place ^ 1 if round < 2 else unpermute(place ^ 1, ranks, round)
          out: size if both_ways or round == 0 or place % 2 == 0 else 0
      - barrier
      - if: round == 0
        then: [sendrecv: {to: partner, from: partner, size: out}]
      - if: round == 1
        then: [{time: near, do: [sendrecv: {to: partner, from: partner, size: out}]}]
      - if: round >= 2
        then: [{time: far, do: [sendrecv: {to: partner, from: partner, size: out}]}]
metrics:
  bandwidth: {value: size * pairings / mean(far), unit: MB/s}
  share: {value: mean(near) * pairings / mean(far)}
