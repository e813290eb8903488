format: 1
description: The collective algorithms of intel-mpi-2019
extends: mpich-3
