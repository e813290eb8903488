#include <doctest/doctest.h>

#include "cli/command.hpp"
#include "input/documents.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

Yaml json_from(const std::string& command) {
  const Outcome outcome = Scratch().run(command + " --format json");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return Yaml::parse(outcome.out, "output");
}

std::string complaint(const std::string& command, int status = 2) {
  const Outcome outcome = Scratch().run(command);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  return outcome.err;
}

TEST_CASE("every command is in the overview, and has help with an example") {
  const Scratch scratch;
  const std::string overview = scratch.run("weft --help").out;
  for (const Command& command : commands()) {
    CHECK(overview == Has{command.name, command.summary});
    const Outcome help = scratch.run("weft " + command.name + " --help");
    CHECK(help.status == 0);
    CHECK(help.out == Has{command.examples.at(0)});
  }
  CHECK(scratch.run("weft --version").out.starts_with("weft "));
}

TEST_CASE("a slip on the command line gets status 2 and the likely fix") {
  CHECK(complaint("weft") == Has{"Usage"});
  CHECK(complaint("weft shwo") == Has{"did you mean 'show'"});
  CHECK(complaint("weft show") == Has{"NAME", "for example"});
  CHECK(complaint("weft show ddr-8x8 --fromat csv") == Has{"did you mean '--format'"});
  CHECK(complaint("weft show ddr-8x8 --format jsno") == Has{"--format", "did you mean 'json'"});
  CHECK(complaint("weft show ddr-8x8 extra") == Has{"unexpected argument 'extra'"});
  CHECK(complaint("weft show ddr-8x8 --set nodes.count") == Has{"KEY=VALUE"});
  CHECK(complaint("weft show ddr-8x8 --ranks 0") == Has{"--ranks", "at least 1"});
  CHECK(complaint("weft show connectx --set nodes.count=2") == Has{"is not one"});
}

TEST_CASE("a full disk or a closed pipe is reported") {
  CHECK(complaint("weft list >/dev/full", 4) == Has{"No space left"});
  CHECK(complaint("mkfifo p; exec 3<>p 4>p 3<&-; weft list >&4", 4) == Has{"Broken pipe"});
}

TEST_CASE("list describes every built-in, or those of one kind") {
  const Yaml all = json_from("weft list").find("builtins");
  CHECK(all.items().size() == builtins().size());
  for (const Yaml& row : all.items()) {
    CHECK_MESSAGE(!row.find("description").is_blank(), row.find("name").text());
  }
  const Yaml libraries = json_from("weft list libraries").find("builtins");
  CHECK_FALSE(libraries.items().empty());
  for (const Yaml& row : libraries.items()) CHECK(row.find("kind").text() == "library");
}

TEST_CASE("show resolves a platform, with its counts and origins") {
  const Yaml shown = json_from(
      "weft show --set 'network.topology={kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}' ddr-8x8 "
      "--set mpi.eager_limit=4KiB");
  CHECK(shown.find("counts").dump_line() == "{nodes: 8, switches: 4, cables: 12}");
  CHECK(shown.find("network").find("adapter").text() == "infinihost3");
  CHECK(shown.find("mpi").find("eager_limit").text() == "4096");
  CHECK(shown.find("origins").find("mpi.eager_limit").find("origin").text() == "user");
  CHECK(shown.find("origins").find("nodes.bus.rate").find("from").text() == "bus pcie1-x8");
}

TEST_CASE("show takes parts, other built-ins and files") {
  Scratch scratch;
  CHECK(scratch.run("weft show openmpi-4.0").out == Has{"btl_vader_eager_limit", "source"});
  CHECK(json_from("weft show collectives/openmpi-4.0").find("kind").text() == "collectives");
  CHECK(scratch.run("weft show osu_latency >a.yaml && weft show a.yaml").out == Has{"program:"});
  scratch.write("card.yaml",
                "extends: connectx\nvalues: [{assumed: x, network.adapter.latency: 9us}]");
  CHECK(scratch.run("weft show card.yaml --format csv").out ==
        Has{"network.adapter.latency,9us,,assumed,x\n"});
}

}  // namespace
}  // namespace weft
