format: 1
description: NCCL 2.12 to 2.16, with PXN
extends: nccl-2.8
values:
  - source: NCCL's release notes
    nccl: {release: 12, pxn: true}
  - assumed: as in 2.21
    nccl: {tree_overlaps: true, channel_start: 150ns}
names:
  NCCL_PXN_DISABLE: {key: nccl.pxn, values: {0: true, 1: false}}
