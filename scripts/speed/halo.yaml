format: 1
description: Faces of unequal sizes go to four neighbours, 1 and 32 ranks away round a ring
platform: cluster.yaml
params: {size: 48KiB, repeats: 1}
program:
  - repeat: repeats
    as: i
    do:
      - let: {lap: i}   # a loop that reads its counter is never skipped
      - repeat: 4
        as: side
        do:
          - let: {offset: (1 if side < 2 else 32) * (1 if side % 2 == 0 else -1)}
          - irecv: {from: (rank - offset) % ranks, tag: side}
          - isend: {to: (rank + offset) % ranks, tag: side, size: size + (rank * 4 + side) * 37 % 101 * 32}
      - waitall
