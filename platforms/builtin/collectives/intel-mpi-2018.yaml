format: 1
description: The collective algorithms of intel-mpi-2018
extends: mpich-3
