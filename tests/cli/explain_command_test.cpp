#include <doctest/doctest.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

double seconds_in(const Yaml& value) {
  return std::stod(value.text());
}

TEST_CASE("explain's parts add up to the time that run gives") {
  const Scratch scratch;
  const std::string arguments = " halo-2d --platform sdr-switch --nodes 4 --format json";
  const Yaml answer = Yaml::parse(scratch.run("weft explain" + arguments).out, "output");
  const Yaml results = Yaml::parse(scratch.run("weft run" + arguments).out, "output");
  const Yaml run = answer.require("runs").items().at(0);
  const double time = seconds_in(results.require("results").items().at(0).require("time"));
  double sum = 0;
  for (const Yaml::Entry& part : run.require("parts").entries()) sum += seconds_in(part.value);
  CHECK(seconds_in(run.require("time")) == time);
  CHECK(sum / time == doctest::Approx(1));
}

TEST_CASE("explain says what is wrong with --between") {
  const Scratch scratch;
  const auto refusal = [&](const std::string& arguments) {
    const Outcome outcome = scratch.run("weft explain " + arguments);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK(refusal("osu_bw --between 8,16") == Has{"--between", "KEY=A,B"});
  CHECK(refusal("osu_bw --between size=8") == Has{"not two values"});
  CHECK(refusal("osu_bw --between size=8,16,32") == Has{"not two values"});
  CHECK(refusal("osu_bw --between sise=8,16") == Has{"size"});
  CHECK(refusal("osu_bw --between size=1:8,16") == Has{"two single values"});
  CHECK(refusal("osu_bw --between network.link=sdr,ddr") == Has{"also sweeps", "--set size="});
  CHECK(refusal("osu_bw osu_latency") == Has{"one scenario"});
}

TEST_CASE("explain tells benchmark output from a trace and from a scenario") {
  Scratch scratch;
  scratch.write("latency.txt", "# OSU MPI Latency Test v5.6\n# Size Latency (us)\n8 3.5\n16 3.6\n");
  CHECK(scratch.run("weft explain latency.txt").err == Has{"--platform"});
  CHECK(scratch.run("weft explain latency.txt --platform ddr-8x8").out == Has{"measured"});
  scratch.write("pair.goal",
                "num_ranks 2\nrank 0 {\nl1: send 100000b to 1 tag 0\n}\n"
                "rank 1 {\nl1: recv 100000b from 0 tag 0\n}\n");
  CHECK(scratch.run("weft explain pair.goal --platform ddr-8x8").out ==
        Has{"Critical path", "rendezvous by put"});
  scratch.write("hang",
                "format: 1\nplatform: ddr-8x8\nnodes: 2\nprogram:\n"
                "  - send: {to: 1 - rank, size: 1MiB}\n  - recv: {from: 1 - rank}\n");
  const Outcome hung = scratch.run("weft explain hang");
  CHECK(hung.status == 3);
  CHECK(hung.out == Has{"relies on buffering", "mpi.eager_limit"});
}

TEST_CASE("explain and compare tell a job that runs out of memory from one that hangs") {
  Scratch scratch;
  scratch.write("flood.yaml", R"(platform: {extends: ddr-8x8, nodes.memory.capacity: 32MiB}
nodes: 2
params: {count: 5000}
program:
  - if: rank == 0
    then: [{repeat: count, do: [send: {to: 1, size: 512}]}, send: {to: 1, size: 8, tag: 1}]
    else: [recv: {from: 0, tag: 1}, {repeat: count, do: [recv: {from: 0, tag: 0}]}]
)");
  scratch.write("study.yaml", R"(platform: ddr-8x8
nodes: 2
samples: 0
workloads: [flood.yaml]
candidates: {small: {set: {nodes.memory.capacity: 32MiB}}, large: }
)");
  for (const auto& [command, expected] :
       {std::pair{"explain flood.yaml", "It ends with"},
        {"explain flood.yaml --between count=10,5000", "the run ends"},
        {"explain flood.yaml --between count=5000,6000", "Every run"},
        {"compare study.yaml", "only large on 2 nodes"}}) {
    const Outcome outcome = scratch.run(std::string("weft ") + command + " | tr '\\n' ' '");
    CHECK(outcome.out == Has{"runs out of memory", expected});
    CHECK(outcome.out.find(" hang") == std::string::npos);
  }
}

}  // namespace
}  // namespace weft
