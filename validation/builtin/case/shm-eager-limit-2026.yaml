format: 1
description: Shared memory with Open MPI 4.1; predicts two other eager limits
about: >-
  NetPIPE 3.7.2 between two cores of a virtual machine on AMD EPYC, with Open MPI 4.1.4 (ob1 and
  vader). The fitted curve has the default eager limit of 4096; the others have only the sizes that
  change protocol. Virtual cores wander between dies, so each figure is the third best of 24 runs.
  No message uses the network.
source: >-
  Measured for Weft
tolerance: {fit: 4%, what-if: 20%}
platform:
  nodes: {count: 1, sockets: 1, cores_per_socket: 2, bus: pcie4-x16}
  network: {transport: tcp, link: 10Gb/s, topology: {kind: switch}}
  mpi: {library: openmpi-4.1}
measurements:
  - benchmark: netpipe
    nodes: 1
    per_node: 2
    use: fit
    points: {1: 0.117, 2: 0.116, 3: 0.116, 4: 0.117, 6: 0.117, 8: 0.115, 12: 0.121, 16: 0.119,
             24: 0.12, 32: 0.12, 48: 0.12, 64: 0.121, 96: 0.121, 128: 0.123, 192: 0.127, 256: 0.125,
             384: 0.162, 512: 0.163, 768: 0.17, 1KiB: 0.175, 1536: 0.186, 2KiB: 0.186, 3KiB: 0.241,
             4KiB: 2.036, 6KiB: 2.289, 8KiB: 2.358, 12KiB: 2.655, 16KiB: 3.009, 24KiB: 3.559,
             32KiB: 4.152, 48KiB: 5.322, 64KiB: 6.7, 96KiB: 9.208, 128KiB: 11.513, 192KiB: 15.774,
             256KiB: 20.822}
  - benchmark: netpipe
    nodes: 1
    per_node: 2
    use: predict
    set: {mpi.shm.eager_limit: 1024}
    points: {1KiB: 1.985, 1536: 1.983, 2KiB: 1.999, 3KiB: 1.989}
  - benchmark: netpipe
    nodes: 1
    per_node: 2
    use: predict
    set: {mpi.shm.eager_limit: 32768}
    points: {4KiB: 0.369, 6KiB: 0.395, 8KiB: 0.437, 12KiB: 0.54, 16KiB: 0.649, 24KiB: 0.861}
