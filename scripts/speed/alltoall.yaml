format: 1
description: Pairwise exchange among all ranks
platform: cluster.yaml
params: {size: 32KiB, repeats: 1}
program:
  - repeat: repeats
    do: [alltoall: {size: size, algorithm: pairwise}]
