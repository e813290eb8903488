format: 1
description: Collective algorithms for Intel MPI 2019 and 2021, whose own tables are unpublished
extends: intel-mpi-2018
