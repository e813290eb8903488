format: 1
description: Open MPI 4.1 over UCX
extends: openmpi-4.0-ucx
values:
  - source: Open MPI 4.1, ompi/mca/coll/tuned
    mpi.collectives: openmpi-4.1
names:
  pml: {sets: {ob1: {mpi.library: openmpi-4.1}, ucx: {mpi.library: openmpi-4.1-ucx}}}
