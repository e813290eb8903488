format: 1
description: One alltoall or allreduce, by the library's own algorithm
platform: ndr-fat-tree
params: {which: alltoall, size: 64KiB}
program:
  - if: which == 'alltoall'
    then: [alltoall: {size: size}]
    else: [allreduce: {size: size}]
