#include <doctest/doctest.h>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

Outcome outcome_of_program(const std::string& program, const std::string& flags = "") {
  Scratch scratch;
  scratch.write("s.yaml", "platform: ddr-8x8\nnodes: 2\nper_node: 1\nprogram: " + program + "\n");
  return scratch.run("weft run s.yaml --format csv " + flags);
}

std::string refusal_of_program(const std::string& program, const std::string& flags = "") {
  const Outcome outcome = outcome_of_program(program, flags);
  CHECK(outcome.status == 2);
  return outcome.err;
}

TEST_CASE("a time or size that would overflow is refused, and the largest is exact") {
  CHECK(outcome_of_program("[{repeat: 10, do: [compute: 24h]}]", "--set nodes.noise.duration=0")
            .out == Has{"ok,864000,"});
  CHECK(refusal_of_program("[{repeat: 11, do: [compute: 24h]}]") == Has{"limit of 10 days"});
  CHECK(refusal_of_program("[bcast: {size: 2**40 + 1}]") == Has{"s.yaml:4", "limit"});
  CHECK(refusal_of_program("[bcast: {size: 2**63}]") == Has{"s.yaml:4", "limit of 64 bits"});
}

TEST_CASE("a cluster, job or file past a limit is refused by its name") {
  CHECK(refusal_of_program("[barrier]", "--set nodes.count=2097153") == Has{"limit of 2097152"});
  CHECK(refusal_of_program("[barrier]", "--per-node 2097153") == Has{"limit of 4194304 ranks"});
  CHECK(refusal_of_program("[barrier]",
                           "--set nodes.count=131073 --set nodes.cores_per_socket=1024") ==
        Has{"limit of 268435456 cores"});
  CHECK(refusal_of_program(std::string(1'000'000, '[')) == Has{"s.yaml:4", "limit of 200 levels"});
}

TEST_CASE("a scenario as people type or paste it is read, or its fault is named") {
  const Outcome clean = outcome_of_program("[barrier, {repeat: 2, do: [compute: 1 us]}]");
  REQUIRE(clean.status == 0);
  CHECK(outcome_of_program("[Barrier, {REPEAT: 2, Do: [Compute: 1 us]}]").out == clean.out);
  CHECK(outcome_of_program("[barrier, {repeat:\u00a02, do: [compute: 1\u00a0us]}]").out ==
        clean.out);
  CHECK(refusal_of_program("[compute: 1,5us]") == Has{"no commas"});
  CHECK(refusal_of_program("[barrier]\n```") == Has{"s.yaml:5", "Markdown"});
}

TEST_CASE("a write that fails is reported, and leaves the old file as it was") {
  Scratch scratch;
  scratch.write("old.dot", "old");
  const Outcome full = scratch.run(
      "(ulimit -f 0; weft export ddr-8x8 --to dot -o old.dot 2>&1; echo status $?) | cat");
  CHECK(full.out == Has{"cannot write 'old.dot'", "status 4"});
  CHECK(scratch.read("old.dot") == "old");
  CHECK(scratch.files().size() == 1);

  const Outcome closed = scratch.run("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && weft list >&4");
  CHECK(closed.status == 4);
  CHECK(closed.err == Has{"Broken pipe"});
}

TEST_CASE("files are written even if standard output is closed") {
  Scratch scratch;
  const Outcome run = scratch.run(
      "mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && "
      "weft run halo-2d --nodes 2 --report run.html --plot run.svg --timeline run.json >&4");
  CHECK(run.status == 4);
  CHECK(run.err == Has{"Broken pipe"});
  CHECK(scratch.read("run.html") == Has{"</html>"});
  CHECK(scratch.read("run.svg") == Has{"</svg>"});
  CHECK(scratch.read("run.json") == Has{"traceEvents"});

  const Outcome study = scratch.run(
      "weft compare roce-edr-hdr --nodes 2 --per-node 1 --samples 0 --report study.html "
      ">/dev/full");
  CHECK(study.status == 4);
  CHECK(scratch.read("study.html") == Has{"</html>"});
}

TEST_CASE("Ctrl-C ends a long run, and nothing is written") {
  Scratch scratch;
  scratch.write("long.yaml",
                "platform: ddr-8x8\nnodes: 2\nprogram: [{repeat: 10**10, do: [compute: random() * "
                "1us, barrier]}]\n");
  const Outcome stopped =
      scratch.run("timeout --preserve-status --signal INT --kill-after 20 0.3 weft run long.yaml");
  CHECK(stopped.status == 128 + 2);
  CHECK(stopped.out.empty());
  CHECK(scratch.files().size() == 1);
}

}  // namespace
}  // namespace weft
