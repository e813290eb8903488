format: 1
description: The tuned collective algorithms of Open MPI 1.6, 3.1 and 4.0
extends: openmpi-1.10
values:
  - source: Open MPI 1.6.5 and 4.0, ompi/mca/coll/tuned/coll_tuned_decision_fixed.c
    mpi.collectives.alltoall:
      - {size_below: 200, ranks_from: 13, use: bruck}
      - {size_below: 3000, use: linear}
      - {use: pairwise}
