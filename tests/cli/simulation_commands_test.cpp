#include <doctest/doctest.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

constexpr const char* exchange = R"(format: 1
about: Both ranks send first.
platform: {extends: ddr-8x8, mpi: {library: openmpi-4.1}}
nodes: 1
per_node: 2
sweep: {size: [8, 64KiB]}
program:
  - send: {to: 1 - rank, size: size}
  - recv: {from: 1 - rank}
)";

Outcome on_exchange(const std::string& command) {
  Scratch scratch;
  scratch.write("exchange.yaml", exchange);
  return scratch.run(command);
}

TEST_CASE("run prints every point and the hang, and exits with 3") {
  const Outcome outcome = on_exchange("weft run exchange.yaml");
  CHECK(outcome.status == 3);
  CHECK(outcome.out == Has{"Both ranks send first.", "ok", "With size=64KiB:", "exchange.yaml:8"});
  CHECK(on_exchange("weft run exchange.yaml --set size=8").status == 0);
}

TEST_CASE("a notice goes to standard error, once") {
  const Outcome outcome =
      Scratch().run("weft run imb_sendrecv --per-node 9 --set size=1:2 --format csv");
  CHECK(outcome.err == "note: 9 ranks share the 8 cores of a node, so they take turns\n");
  CHECK(outcome.out.starts_with("size,status,time,"));
}

TEST_CASE("check gives its verdict in JSON, and exits with 1 if the program is unsafe") {
  const Outcome outcome = on_exchange("weft check exchange.yaml --vary size --format json");
  CHECK(outcome.status == 1);
  const Yaml verdict = Yaml::parse(outcome.out, "output");
  CHECK(verdict.require("safe").text() == "false");
  CHECK(verdict.require("hangs_from").text() == "4041");
  CHECK(verdict.require("cycle").dump_line() == "[0, 1]");
  CHECK(verdict.require("results").items().size() == 1);
  CHECK(on_exchange("weft check osu_latency --set size=8").status == 0);
  CHECK(on_exchange("weft check exchange.yaml --vary size=9:1").err == Has{"--vary", "backwards"});
}

TEST_CASE("bench runs the sizes asked for, and refuses what is not a benchmark") {
  const Outcome outcome = Scratch().run("weft bench osu_bw --sizes 1KiB:2KiB,5 --format json");
  const Yaml table = Yaml::parse(outcome.out, "output");
  CHECK(table.require("unit").text() == "MB/s");
  std::string sizes;
  for (const Yaml& row : table.require("results").items())
    sizes += row.require("size").text() + " ";
  CHECK(sizes == "1024 2048 5 ");
  const Outcome refused = on_exchange("weft bench exchange.yaml");
  CHECK(refused.status == 2);
  CHECK(refused.err == Has{"needs a 'size' parameter and a metric"});
}

TEST_CASE("bench gives ranges in every format, and its tables still read as its figures") {
  Scratch scratch;
  const std::string bench = "weft bench imb_pingpong --sizes 8,1KiB,64KiB --format ";
  const Yaml row =
      Yaml::parse(scratch.run(bench + "json").out, "output").require("results").items().at(0);
  const double value = std::stod(row.require("value").text());
  CHECK(std::stod(row.require("range").items().at(0).text()) < value);
  CHECK(std::stod(row.require("range").items().at(1).text()) > value);
  CHECK(scratch.run(bench + "csv")
            .out.starts_with("size,t_max (us),bandwidth (MB/s),t_max_low (us),"));
  CHECK(scratch.run(bench + "table --plot terminal").out ==
        Has{"  range", "four times in five", "░"});
  for (const char* format : {"csv", "table"}) {
    const Outcome read = scratch.run(
        bench + format + " > out && weft read out --benchmark imb_pingpong --format json");
    REQUIRE_MESSAGE(read.status == 0, read.err);
    const Yaml tables = Yaml::parse(read.out, "output").require("tables");
    REQUIRE(tables.items().size() == 1);
    CHECK(std::stod(tables.items()[0].require("results").items().at(0).require("value").text()) ==
          doctest::Approx(value).epsilon(0.01));
  }
}

TEST_CASE("likely slips on the command line are met with the likely fix") {
  CHECK(Scratch().run("weft run imb_sendrecv --platform ddr-8x8 --set size=1,2,4").err ==
        Has{"[1,2,4]"});
  Scratch scratch;
  scratch.write("s.yaml", "program: [barrier]\n");
  CHECK(scratch.run("weft run s.yaml --platform ddr-8x8 --ranks 29").err == Has{"--per-node 4"});
}

TEST_CASE("explain does not put loopback messages between nodes") {
  CHECK(
      on_exchange("weft explain exchange.yaml --set size=8 "
                  "--set network.transport=tcp --set network.link=10Gb/s --set mpi.on_node=network")
          .out == Has{"  loopback  "});
}

}  // namespace
}  // namespace weft
