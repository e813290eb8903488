format: 1
description: NCCL 2.8 to 2.11
values:
  - source: NCCL 2.8.4, graph/tuning.cc and the device code
    nccl: {release: 8, tree_overlaps: false, pxn: false, nvls: false}
    nccl.tuner:
      ring_base: [3.6, 10, 8.4]
      ring_nvlink: [0.47, 1.9, 3.4]
      ring_pcie: [1, 2.5, 5.7]
      ring_network: [2.7, 4, 9.6]
      ring_floor: [0.85, 0, 0]
      ring_share: [0.25, 0.92, 1]
      tree_base: [4.4, 4.4, 0]
      tree_nvlink: [0.52, 1.25, 28]
      tree_pcie: [1, 1.9, 28]
      tree_network: [5, 8.5, 28]
      nvls: [25, 18, 14]
  - assumed: recalled from its source
    nccl.tree_shrinks: true
  - calibration: how times on one node grow with the channels in use (validation/gpu/v100-edr-abci-2021.yaml)
    nccl.channel_start: 1.8us
  - calibration: the step of allreduce at 4 KiB, through aws-ofi-nccl with matching in software (validation/gpu/gh200-slingshot-alps-2025.yaml)
    transports: [slingshot, efa]
    nccl.net.handshake: 6us
names:
  NCCL_ALGO: nccl.algorithms
  NCCL_PROTO: nccl.protocols
  NCCL_MIN_NCHANNELS: nccl.min_channels
  NCCL_MAX_NCHANNELS: nccl.max_channels
  NCCL_BUFFSIZE: nccl.buffer
  NCCL_P2P_NET_CHUNKSIZE: nccl.p2p_chunk
  NCCL_NCHANNELS_PER_NET_PEER: nccl.p2p_channels
  NCCL_NET_GDR_LEVEL:
    key: nccl.net.gdr_level
    values: {LOC: loc, PIX: pxb, PXB: pxb, PHB: phb, SYS: sys, 0: loc, 1: pxb, 2: pxb, 3: phb, 4-5: sys}
  NCCL_P2P_DISABLE: {key: nccl.p2p, values: {0: true, 1: false}}
  NCCL_IB_DISABLE: {key: nccl.net.sockets, values: {0: false, 1: true}}
  NCCL_NET: {key: nccl.net.sockets, values: {IB: false, Socket: true}}
  NCCL_IB_HCA: nccl.net.adapters
  NCCL_IB_QPS_PER_CONNECTION: nccl.net.queue_pairs
  NCCL_COLLNET_ENABLE: {key: nccl.collnet, values: {0: false, 1: true}}
  NCCL_PXN_DISABLE: {idle: PXN came with NCCL 2.12}
  NCCL_NVLS_ENABLE: {idle: NVLS came with NCCL 2.17}
  NCCL_CROSS_NIC: {idle: Weft keeps each ring and tree on its rail}
  NCCL_SOCKET_IFNAME: {idle: a platform has one network}
  NCCL_DEBUG: {idle: it only prints}
  NCCL_DEBUG_SUBSYS: {idle: it only prints}
