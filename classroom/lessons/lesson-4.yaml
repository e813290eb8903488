title: Overlap and progress
teaser: Does a non-blocking message move while the program computes?
scenario: lesson-overlap
story: >
  Two ranks start a 1 MiB message with `MPI_Isend` and `MPI_Irecv`, compute for 1 ms, and then wait for it. Alone
  the message takes about 0.7 ms, and the network card needs no core to move it.
question: How long does the whole step take?
choices:
  About 1 ms, since the message moves meanwhile: step_time(plain) < 1100
  About 1.7 ms, the sum of the two: 1600 < step_time(plain) < 1800
  Longer than the sum: step_time(plain) > 1900
controls:
  - {key: work, label: Computing, values: [0 us, 250 us, 500 us, 750 us, 1 ms, 1.5 ms, 2 ms], start: 1 ms}
  - key: mpi.progress
    label: The library runs
    values: [only inside calls: in-calls, in a thread of its own: async]
runs:
  alone: {work: 0us}
  plain: {}
  threaded: {mpi.progress: async}
  one: {tests: 1}
  two: {tests: 2}
  four: {tests: 4}
  eight: {tests: 8}
  short: {size: 8KiB}
explanation: >
  It takes {step_time(plain)} us, although the receive was posted. The rendezvous request arrives within
  microseconds, but only the library can answer it, and the library runs only inside MPI calls. The timeline shows
  it *arrived, not yet matched* for the whole millisecond. Non-blocking means that the call returns at once, not
  that anything happens afterwards.

  A *progress thread* answers at once, and the step then takes the longer of the two times,
  {step_time(threaded)} us. The price is a core, and a lock round every call.
holds:
  - 650 < step_time(alone) < 750 and step_time(threaded) < 1020
  - step_time(four) > 1050 and step_time(eight) < 1020 and step_time(short) < 1020
exercises:
  - question: >
      Calling `MPI_Test` now and then also runs the library. Do 1, 2, 4 or 8 tests hide the whole message? Count the
      packets that need an answer, and leave time for the data.
    try: ["run --set mpi.progress=in-calls --set work=1ms --set tests=[0,1,2,4,8]"]
    answer: >
      Only 8 do; the steps take {step_time(one)}, {step_time(two)}, {step_time(four)} and
      {step_time(eight)} us. The request and its answer each wait for a test, and both must be handled while
      0.7 ms of computing is still left.
  - question: Why does a message of 8 KiB overlap without any test?
    try: ["run --set work=1ms --set size=8KiB"]
    answer: It is eager, so nothing needs an answer. The step takes {step_time(short)} us.
