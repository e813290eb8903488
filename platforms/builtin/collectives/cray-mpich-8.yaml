format: 1
description: The collective algorithms of cray-mpich-8
extends: mpich-3
