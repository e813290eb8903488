title: Latency and bandwidth
teaser: How long does a message take?
scenario: lesson-latency
story: >
  Two computers, called *nodes*, are cabled to a switch. Each runs one process of an MPI program, called a
  *rank*. Rank 0 sends a message and rank 1 sends it back. Half of that round trip is the time of one message.

  The cables are DDR InfiniBand, and carry 2,000 MB/s: a byte passes in half a nanosecond. Times are in
  microseconds, written *us*. The names on the timeline's arrows can wait until lesson 2.
question: A message of 64 bytes is 64 times as long as one of 1 byte. How much longer does it take?
choices:
  About 64 times as long: one_way(small) > 30 * one_way(byte)
  About twice as long: 1.5 < one_way(small) / one_way(byte) < 3
  Hardly any longer: one_way(small) < 1.15 * one_way(byte)
controls:
  - key: size
    label: Message size
    values: [1 B: 1, 4 B: 4, 16 B: 16, 64 B: 64, 256 B: 256, 1 KiB, 4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB]
  - key: network.link
    label: Cables
    values: [1000 MB/s: sdr-4x, 2000 MB/s: ddr-4x]
    start: ddr-4x
runs:
  byte: {size: 1}
  small: {size: 64}
  long: {size: 1MiB}
  longer: {size: 4MiB}
  slow_byte: {size: 1, network.link: sdr-4x}
  slow_long: {size: 4MiB, network.link: sdr-4x}
  quick_long: {size: 4MiB, network.link: qdr-4x}
  batch: {size: 64KiB}
explanation: >
  One byte takes {one_way(byte)} us, and 64 bytes take {one_way(small)} us. Nearly all of that is work that every
  message needs, whatever its size: the library prepares it, the network card fetches it from memory, the switch
  passes it on, and the receiver notices it. This fixed cost is the *latency*. It is the flat part of the curve.

  For long messages only the bytes count: 1 MiB takes {one_way(long)} us, and four times as much takes
  {one_way(longer) / one_way(long)} times as long. It is the rising part of the curve. Size over time is
  the *bandwidth* that a message gets, and for long ones it levels off at {bandwidth(longer)} MB/s.

  So, roughly, time = latency + size / {bandwidth(longer)} MB/s. A program with short messages gains by sending fewer of them,
  and one with long messages by sending fewer bytes.
holds:
  - 3.8 < one_way(longer) / one_way(long) < 4.1
  - one_way(slow_byte) < 1.1 * one_way(byte) and one_way(slow_long) > 1.4 * one_way(longer)
  - one_way(quick_long) > 0.99 * one_way(longer) and bandwidth(longer) < 1800
exercises:
  - question: >
      A program sends 1,024 messages of 64 bytes, and waits for each to arrive. How much quicker is one message
      of 64 KiB that holds them all?
    answer: >
      They take {1024 * one_way(small)} us and it takes {one_way(batch)} us, so it is
      {1024 * one_way(small) / one_way(batch)} times as quick. The latency is paid once.
  - question: Choose the slower cables. What do they cost at 1 byte, and at 4 MiB?
    answer: >
      One byte takes {one_way(slow_byte) / one_way(byte)} times as long, and 4 MiB
      {one_way(slow_long) / one_way(longer)} times. A cable's speed sets the bandwidth, and hardly the latency.
  - question: The bandwidth is below the cables' 2,000 MB/s. Would cables twice as fast help? What holds it down?
    try: ["explain --set size=4MiB --set network.link=qdr-4x"]
    answer: >
      No, it stays at {bandwidth(quick_long)} MB/s. The slowest stage is
      the PCIe bus between the card and the memory, so the nodes would need faster slots and cards too.
