title: Eager and rendezvous
teaser: Does a send wait for its receive?
scenario: lesson-rendezvous
story: >
  Rank 0 calls `MPI_Send` at once, but rank 1 computes for 20 us before it calls `MPI_Recv`. The standard lets
  a send return whenever its buffer may be used again.
question: Does the send wait for the receive?
choices:
  Always: in_send(short) > 15 and in_send(long) > 15
  Never: in_send(short) < 15 and in_send(long) < 15
  Only if the message is long: in_send(short) < 2 and in_send(long) > 20
controls:
  - {key: size, label: Message size, values: [1 KiB, 2 KiB, 4 KiB, 8 KiB, 16 KiB, 32 KiB, 64 KiB], start: 8 KiB}
  - {key: mpi.eager_limit, label: Eager limit, values: [3 KiB, 9 KiB, 128 KiB], start: 9 KiB}
runs:
  short: {size: 8KiB}
  long: {size: 16KiB}
  longest: {size: 64KiB}
  long_eager: {size: 16KiB, mpi.eager_limit: 128KiB}
  longest_eager: {size: 64KiB, mpi.eager_limit: 128KiB}
  later_short: {size: 8KiB, late: 200us}
  later_long: {size: 16KiB, late: 200us}
picture: "![A message of 8 KiB sent eagerly, and one of 16 KiB by rendezvous](eager-and-rendezvous.svg)"
explanation: >
  A send of 8 KiB is *eager*: the library copies it into a buffer for the network card, and returns in
  {in_send(short)} us. The data lies in another buffer at the receiver until the receive copies it out. That costs
  two copies, and memory for whatever arrives unasked.

  A send of 16 KiB takes {in_send(long)} us, because past the *eager limit*, here 9 KiB, there is a *rendezvous*.
  The sender sends only a request, the receiver answers once it has a matching receive, and the card moves the
  data straight between the programs' buffers. Nothing is copied, but the sender waits for the receiver, and then
  for two more trips over the network.
holds:
  - until_received(long_eager) < until_received(long) and until_received(longest_eager) > until_received(longest)
  - in_send(later_short) < 2 and in_send(later_long) > 200
exercises:
  - question: Make every size eager. Does the data also *arrive* sooner at 16 KiB? And at 64 KiB? Why?
    answer: >
      At 16 KiB it does: {until_received(long_eager)} us against {until_received(long)}. At 64 KiB it does not:
      {until_received(longest_eager)} us against {until_received(longest)}. The handshake costs the same at every
      size, while the two copies grow with the message.
  - question: Rank 1 is 200 us late. How long do sends of 8 and of 16 KiB take?
    try: ["run --set late=200us --set size=[8KiB,16KiB]"]
    answer: >
      They take {in_send(later_short)} and {in_send(later_long)} us. A rendezvous passes the receiver's delay on
      to the sender.
