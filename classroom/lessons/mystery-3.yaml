title: Requests that never complete
teaser: A threaded program hangs, in every mode of sending.
scenario: threaded-ready-send
set: {nodes: 2, threads: 4, tasks: 4, receiver: reposts}
shows: requests
story: >
  On each node one thread kept a few receives posted, while the others computed and sent in *ready* mode, which
  promises that a receive is waiting. The job hung with most of its sends complete. The user then tried standard and
  synchronous sends, and those hung too.
question: Suppose that the only fault were too few posted receives. Which modes would hang?
choices:
  All three: hangs(few_ready) and hangs(few_standard) and hangs(few_sync)
  Only ready sends: hangs(few_ready) and not hangs(few_standard) and not hangs(few_sync)
  Only synchronous sends: hangs(few_sync) and not hangs(few_ready)
controls:
  - {key: mode, label: Send mode, values: [ready, standard, synchronous: sync]}
  - {key: pool, label: Receives kept posted, values: [1, 8], start: 8}
runs:
  few_ready: {pool: 1}
  few_standard: {pool: 1, mode: standard}
  few_sync: {pool: 1, mode: sync}
  enough: {}
  stops_ready: {receiver: stops}
  stops_standard: {receiver: stops, mode: standard}
  stops_sync: {receiver: stops, mode: sync}
explanation: >
  Too few receives hang only ready mode: this library drops a short ready message that comes early, while a message
  of the other modes waits for its receive. So that cannot be the whole story, and the user's experiment ruled it
  out.

  The real cause was never found. The *hypothesis* is that the receiving thread stops posting receives, perhaps from
  a wrong count of messages. That hangs every mode. A race in the library would too, and is not excluded.
see: See [the case](cases/three-hangs.md#ready-sends-under-threads).
holds:
  - hangs(stops_ready) and hangs(stops_standard) and hangs(stops_sync) and not hangs(enough)
exercises:
  - question: Let the receiving thread stop too early, and try the three modes. Why do most sends still complete?
    try: ["run --set receiver=stops  # exits 3"]
    answer: All three hang. Only the last messages lack a receive, and a short one that is not synchronous needs none.
  - question: With eight receives posted the ready sends get through. Is that program correct?
    try: ["check --set mode=ready --set pool=8  # exits 1"]
    answer: No. Nothing makes a sender wait until a receive is posted; it was lucky. `MPI_Isend` is safe.
