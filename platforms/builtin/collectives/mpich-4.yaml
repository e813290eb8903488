format: 1
description: The collective algorithms of mpich-4
extends: mpich-3
