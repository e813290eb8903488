format: 1
description: Open MPI 4.1 (2020), with the openib, tcp and vader transports
extends: openmpi-4.0
values:
  - source: Open MPI 4.1, ompi/mca/coll/tuned
    mpi.collectives: openmpi-4.1
names:
  pml: {sets: {ob1: {mpi.library: openmpi-4.1}, ucx: {mpi.library: openmpi-4.1-ucx}}}
