#include <doctest/doctest.h>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

constexpr const char* sends_first = R"(format: 1
platform: ddr-8x8
nodes: 2
per_node: 1
params: {size: 8}
program: [send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}]
)";

/// Puts a copy of weft in the folder, with `script` beside it for the SimGrid engine.
Outcome with_engine_program(const std::string& script) {
  Scratch scratch;
  scratch.write("weft-simgrid", "#!/bin/sh\n" + script + "\n");
  return scratch.run(
      "chmod +x weft-simgrid && cp \"$(command -v weft)\" . && "
      "./weft bench osu_latency --engine simgrid");
}

TEST_CASE("--engine simgrid passes on the output and the exit status of its child") {
  Scratch scratch;
  scratch.write("a.yaml", sends_first);
  const Outcome done = scratch.run("weft run a.yaml --engine simgrid --format csv");
  CHECK(done.status == 0);
  CHECK(done.out == Has{"\nok,"});
  CHECK(done.err == Has{"SimGrid has no link credits"});
  CHECK(scratch.run("weft run a.yaml --engine simgrid --set size=1MiB").status == 3);
  CHECK(scratch.run("weft run a.yaml --engine simgrid --set size=-1").status == 2);
}

TEST_CASE("a child that dies is a clear error") {
  const Outcome outcome = with_engine_program("kill -KILL $$");
  CHECK(outcome.status == 4);
  CHECK(outcome.err == Has{"the SimGrid engine failed", "--engine native"});
  CHECK(with_engine_program("exit 127").err == Has{"exit status 127"});
}

TEST_CASE("a Weft without SimGrid refuses the engine, and says what to install") {
  const Outcome outcome =
      Scratch().run("cp \"$(command -v weft)\" . && ./weft bench osu_latency --engine simgrid");
  CHECK(outcome.status == 2);
  CHECK(outcome.err == Has{"--engine", "libsimgrid-dev"});
}

TEST_CASE("validate scores the SimGrid engine") {
  const Outcome outcome = Scratch().run(
      "weft validate ddr-voltaire-2007 --platform ddr-8x8 --engine simgrid --brief --tolerance "
      "20%");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == Has{"osu_latency", "Passed"});
  CHECK(outcome.err == Has{"SimGrid has no link credits"});
}

}  // namespace
}  // namespace weft
