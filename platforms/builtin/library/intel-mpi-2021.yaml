format: 1
description: Intel MPI 2021, of oneAPI; Weft knows of no difference from 2019 that it models
extends: intel-mpi-2019
