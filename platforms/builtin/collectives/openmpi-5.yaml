format: 1
description: The collective algorithms of openmpi-5
extends: openmpi-4.1
