title: The upgrade that stalled
teaser: A new library, no progress, and nodes that are half busy.
scenario: spin-wait-stall
set: {steps: 2, work: 200us}
shows: cores
story: >
  A program of 13 ranks, two to a node, ran well under version 6.5 of the LAM library. Under version 7 it made no
  progress, and its nodes showed only 50% busy. The user wondered whether half the ranks had died.

  The program was never posted. In this made-up one, each rank sends to its right, and receives from its left only
  after a sum has gone round the ring.
question: Version 7 sends within a node through shared memory. If the program stalls there, what is to blame?
choices:
  The new library, since the program is safe: hangs(new) and not unsafe(old)
  The program, which the old library let get away with it: hangs(new) and unsafe(old) and not hangs(old)
controls:
  - {key: size, label: Message size, values: [4 KiB, 8 KiB, 16 KiB, 32 KiB, 128 KiB], start: 16 KiB}
  - {key: lam, label: Library, values: [LAM 6.5: old, LAM 7: new]}
runs:
  old: {}
  new: {lam: new}
  last: {lam: new, size: 8192}
  first: {lam: new, size: 8193}
  old_long: {size: 128KiB}
  raised: {lam: new-64k}
  sockets: {lam: new-tcp}
explanation: >
  The real cause was never found. The *hypothesis* is the hang of lesson 3: the program needs its sends to be eager.
  Within a node the limit fell from 64 KiB to 8 KiB, so sizes between the two began to hang.

  No rank need have died. LAM 7 spins while it waits for a rank of its own node, and sleeps while it waits for
  another node. In this wait cycle each node has one rank of each kind, which shows as 50%.
see: See [the case](cases/three-hangs.md#a-stall-after-upgrading-lam).
holds:
  - hangs(first) and not hangs(last) and hangs(old_long) and not hangs(raised) and not hangs(sockets)
exercises:
  - question: Make the program hang under the old library too. What does that show?
    answer: It hangs at 128 KiB, past the old limit of 64 KiB. The fault was there before the upgrade.
  - question: Two settings of LAM 7 get it running again. Would you call either a fix?
    try: ["run  # exits 3", "check --set lam=new-64k  # exits 1"]
    answer: >
      No. A higher limit, or sockets within the node, only bring the old buffering back. The fix is to post the
      receive first.
