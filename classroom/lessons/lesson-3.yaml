title: Why a send can hang
teaser: Why does a program that worked for years hang on a larger input?
scenario: lesson-hang
story: >
  Three ranks stand in a ring: rank 0 passes a message to rank 1, rank 1 to rank 2, and rank 2 to rank 0. All run
  the same two lines, so all three send first, and none receives until its own send has returned.
code: |
  MPI_Send(out, size, MPI_BYTE, next, 0, MPI_COMM_WORLD);
  MPI_Recv(in, size, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
question: Remember from lesson 2 when a send returns. Does this program finish?
choices:
  Always: not hangs(short) and not hangs(long)
  Never: hangs(short) and hangs(long)
  Only with short messages: not hangs(short) and hangs(long)
controls:
  - key: size
    label: Message size
    values: [1 KiB, 4 KiB, 8 KiB, 16 KiB, 64 KiB]
    start: 4 KiB
  - key: order
    label: Each rank
    values: [sends first: send-first, posts its receive first: irecv-first, calls MPI_Sendrecv: sendrecv]
runs:
  short: {size: 8KiB}
  long: {size: 16KiB}
  last: {size: 9168}
  first: {size: 9169}
  raised: {size: 64KiB, mpi.eager_limit: 128KiB}
  outgrown: {size: 256KiB, mpi.eager_limit: 128KiB}
  posted: {size: 64KiB, order: irecv-first}
  joined: {size: 64KiB, order: sendrecv}
explanation: >
  Up to 8 KiB the sends are eager. Each returns at once, every rank goes on to its receive, and the program
  finishes.

  At 16 KiB each send waits until the next rank calls its receive. But the next rank is in its own send, waiting
  for the one after. Rank 0 waits for rank 1, rank 1 for rank 2, and rank 2 for rank 0. That is a *wait cycle*,
  and nothing can end it. No error is printed, and each rank's core looks fully busy, since a waiting rank keeps asking
  for news.

  The program was wrong even when it finished, because MPI never promises that a send is eager. The cure is to
  have the receive ready before waiting for the send: call `MPI_Irecv` first, or `MPI_Sendrecv` for both. (The
  long message then takes a while, because a first rendezvous must *register* its buffers with the network card.)
holds:
  - hangs(first) and not hangs(last) and unsafe(short)
  - not hangs(raised) and hangs(outgrown) and unsafe(raised)
  - not unsafe(posted) and not unsafe(joined)
exercises:
  - question: Find the shortest message that hangs. The eager limit is 9,216 bytes, and counts the library's own header too. How long is that?
    try: ["check --vary size  # exits 1"]
    answer: It is 9,169 bytes. So 9,168 just fit, and the header has 48.
  - question: Raising the eager limit gets 64 KiB through, and so does posting the receive first. Which is a fix?
    try:
      - "check --set size=64KiB --set mpi.eager_limit=128KiB  # exits 1"
      - "check --set size=64KiB --set order=irecv-first"
    answer: >
      Only posting the receive first. With the higher limit the program hangs again at 256 KiB, or under another
      library. `check` finds that out by letting no send be eager; on a real cluster, `MPI_Ssend` does the same.
