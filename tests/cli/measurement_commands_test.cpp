#include <doctest/doctest.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

constexpr const char* latency_log = R"(Loading modules
# OSU MPI Latency Test v5.9
# Size          Latency (us)
8                       6.10
256                     7.40
1024                    9.20
4096                   13.90
65536                  66.00
)";

TEST_CASE("a log is read, calibrated on and scored, and the tolerance sets the exit status") {
  Scratch scratch;
  scratch.write("job.out", latency_log);
  const Yaml table = Yaml::parse(scratch.run("weft read job.out --format json").out, "read")
                         .require("tables")
                         .items()
                         .at(0);
  CHECK(table.require("benchmark").text() == "osu_latency");
  CHECK(table.require("results").items().size() == 5);

  const Outcome before = scratch.run("weft validate job.out --platform ddr-8x8");
  CHECK(before.status == 1);
  CHECK(before.out == Has{"not fitted", "FAILED"});
  CHECK(scratch.run("weft validate job.out --platform ddr-8x8 --tolerance 200%").status == 0);

  const Outcome fit = scratch.run("weft calibrate job.out --platform ddr-8x8 -o fitted.yaml");
  CHECK(fit.status == 0);
  CHECK(fit.out == Has{"predicted us", "not determined", "unchanged", "srun -N"});
  CHECK(fit.err == Has{"between two nodes"});
  CHECK(scratch.read("fitted.yaml") == Has{"source: job.out", "osu_latency on 2 x 1"});

  const Outcome after = scratch.run("weft validate job.out --platform fitted.yaml --format csv");
  CHECK(after.status == 0);
  CHECK(after.out == Has{"osu_latency,2,1,fit,fit,us,4096,13.9,"});
}

TEST_CASE("--cores places the ranks of a benchmark, of a log and of a fitted platform's record") {
  Scratch scratch;
  const auto bench = [&](const std::string& placement) {
    return scratch.run("weft bench osu_latency --platform ddr-8x8 --sizes 8 --format csv " +
                       placement);
  };
  const std::string across = bench("--nodes 1 --per-node 2 --map-by socket").out;
  CHECK(bench("--nodes 1 --per-node 2 --cores 0,4").out == across);
  CHECK(bench("--per-node 1 --cores 0").out == bench("").out);
  CHECK(bench("--cores 0-1").out != across);
  CHECK(bench("--cores 0,8").err == Has{"spans 2 nodes"});
  CHECK(bench("--cores 3,3").err == Has{"share core 3"});
  CHECK(bench("--cores 0,4 --map-by socket").status == 2);

  scratch.write("job.out", "# OSU MPI Latency Test v5.9\n8 0.9\n1024 2.1\n");
  CHECK(scratch.run("weft calibrate job.out --platform ddr-8x8 --cores 0,4 -o fit.yaml").status ==
        0);
  CHECK(scratch.read("fit.yaml") == Has{"osu_latency on 1 x 2 at cores 0,4", "cores: [0, 4]"});
}

TEST_CASE("what cannot be calibrated is refused, and no file is written") {
  Scratch scratch;
  scratch.write("job.out", latency_log);
  scratch.write("pairs.out", "# OSU MPI Multi Latency Test v5.9\n8 4.00\n");
  const auto refusal = [&](const std::string& arguments) {
    const Outcome outcome = scratch.run("weft calibrate -o fitted.yaml " + arguments);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK(refusal("job.out") == Has{"job.out", "--platform"});
  CHECK(refusal("pairs.out --platform ddr-8x8") == Has{"pairs.out:2", "--per-node"});
  CHECK(refusal("pairs.out --platform ddr-8x8 --nodes 10 --per-node 1") ==
        Has{"pairs.out:2", "cannot simulate"});
  CHECK(refusal("ddr-voltaire-207") == Has{"ddr-voltaire-2007"});
  CHECK(scratch.files() == std::vector<std::string>{"job.out", "pairs.out"});
}

}  // namespace
}  // namespace weft
