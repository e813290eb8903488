#include <doctest/doctest.h>

#include <tuple>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

struct SweepDesk : Scratch {
  SweepDesk() {
    write("cluster.yaml", "extends: ddr-8x8\n");
    write_sweep("[8, 1KiB, 1MiB]");
    write("study.yaml", R"(platform: cluster.yaml
nodes: [2, 6]
samples: 4
budget: 9000
workloads: [{scenario: random-permutation, set: {size: 4KiB, steps: 2}}]
candidates:
  sdr: {set: {network.link: sdr-1x}, prices: {node: 800}}
  ddr: {prices: {node: 1000}}
)");
  }

  /// Its large size hangs, so that hangs are stored too.
  void write_sweep(const std::string& sizes, const std::string& heading = "") {
    write("sweep.yaml",
          heading + "platform: cluster.yaml\nnodes: 2\nsweep: {size: " + sizes +
              ", network.link: [sdr-4x, ddr-4x]}\n"
              "program: [send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}]\n");
  }
};

}  // namespace

TEST_CASE_FIXTURE(SweepDesk, "a stored sweep prints what a plain one does") {
  CHECK(run("weft run sweep.yaml --results kept").err == Has{"6 simulated, 0 found"});
  for (const std::string format : {"table", "csv", "json"}) {
    const Outcome plain = run("weft run sweep.yaml --format " + format);
    const Outcome stored = run("weft run sweep.yaml --results kept --format " + format);
    CHECK(stored.err == Has{"0 simulated, 6 found"});
    CHECK(stored.status == 3);
    CHECK(stored.out == plain.out);
  }
}

TEST_CASE_FIXTURE(SweepDesk, "a changed input is simulated again, and no other") {
  const auto counts = [&](const std::string& flags = "") {
    return run("weft run sweep.yaml --results kept " + flags).err;
  };
  CHECK(counts() == Has{"6 simulated"});
  write_sweep("[8, 1KiB, 2KiB, 1MiB]");
  CHECK(counts() == Has{"2 simulated, 6 found"});
  CHECK(counts("--jobs 1") == Has{"0 simulated"});
  CHECK(counts("--seed 2") == Has{"8 simulated"});
  write_sweep("[8, 1KiB, 2KiB, 1MiB]", "# moves the line that a hang is reported at\n");
  CHECK(counts() == Has{"8 simulated"});
  for (const std::string latency : {"1.0000001ms", "1.0000002ms"}) {
    write("cluster.yaml", "extends: ddr-8x8\nnetwork.cable_delay: " + latency + "\n");
    CHECK(counts() == Has{"8 simulated"});
  }
  for (const std::string limit : {"4KiB", "5KiB"}) {
    write("mpi.yaml",
          "extends: mvapich-0.9.7\nvalues: [{assumed: a test, mpi.eager_limit: " + limit + "}]\n");
    CHECK(counts("--set mpi.library=mpi.yaml") == Has{"8 simulated"});
  }
}

TEST_CASE_FIXTURE(SweepDesk, "a changed trace is simulated again") {
  write("traced.yaml",
        "platform: ddr-8x8\nnodes: 2\nsamples: 0\nworkloads: [app.goal]\ncandidates: {a: }\n");
  for (const std::string work : {"1000", "2000"}) {
    write("app.goal", "num_ranks 2\nrank 0 {\nl1: calc " + work + "\n}\nrank 1 {\nl1: calc 5\n}\n");
    const Outcome outcome = run("weft compare traced.yaml --results kept");
    CHECK(outcome.err == Has{work == "1000" ? "11 simulated" : "2 simulated"});
    CHECK(outcome.out == Has{work.substr(0, 1) + " us"});
  }
}

TEST_CASE_FIXTURE(SweepDesk, "shards under mpirun leave a sweep with nothing to do") {
  const Outcome shards =
      run("mpirun --allow-run-as-root --oversubscribe --bind-to none -np 3 weft run sweep.yaml "
          "--results kept --shard auto");
  CHECK(shards.status == 0);
  CHECK(shards.out.empty());
  CHECK(shards.err ==
        Has{"shard 0/3: 2 simulated", "shard 1/3: 2 simulated", "shard 2/3: 2 simulated"});
  const Outcome last = run("weft run sweep.yaml --results kept --format json");
  CHECK(last.err == Has{"0 simulated"});
  CHECK(last.out == run("weft run sweep.yaml --format json").out);
}

TEST_CASE_FIXTURE(SweepDesk, "a sharded study gives the bytes of a plain one") {
  const Outcome plain = run("weft compare study.yaml --format json --report plain.html --jobs 1");
  REQUIRE(plain.status == 0);
  CHECK(run("for i in 1 2 3; do weft compare study.yaml --results kept --shard $i/3 || exit; done")
            .status == 0);
  const Outcome last =
      run("weft compare study.yaml --format json --report last.html --results kept");
  CHECK(last.out == plain.out);
  CHECK(read("last.html") == read("plain.html"));
  CHECK(run("sed -i 's/^nodes/currency: EUR\\nnodes/' study.yaml; weft compare study.yaml "
            "--results kept")
            .err == Has{": 0 simulated"});
}

TEST_CASE_FIXTURE(SweepDesk, "a killed run resumes") {
  write("slow.yaml",
        "platform: ddr-8x8\nsweep: {count: [1, 2, 3, 6000]}\nprogram: [{repeat: count, do: "
        "[barrier]}]\n");
  std::ignore =
      run("weft run slow.yaml --results kept --jobs 1 & "
          "until [ $(ls kept 2>/dev/null | grep -c 'point$') -ge 3 ] || ! kill -0 $!; do sleep "
          "0.005; done; kill -9 $!; wait");
  const Outcome resumed = run("weft run slow.yaml --results kept --format json");
  // On a busy machine the last point may finish before the signal comes.
  CHECK((resumed.err == Has{"1 simulated, 3 found"} || resumed.err == Has{"0 simulated, 4 found"}));
  CHECK(resumed.out == run("weft run slow.yaml --format json").out);
}

TEST_CASE_FIXTURE(SweepDesk, "a shard needs a folder") {
  CHECK(run("weft run sweep.yaml --shard 0/2").err == Has{"add --results DIR"});
  const Outcome on_a_file = run("weft run sweep.yaml --results sweep.yaml");
  CHECK(on_a_file.status == 2);
  CHECK(on_a_file.err == Has{"not a folder"});
}

}  // namespace weft
