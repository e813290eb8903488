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
  CHECK(fit.out == Has{"predicted us", "not determined", "unchanged", "mpirun -np"});
  CHECK(fit.err == Has{"between two nodes"});
  CHECK(scratch.read("fitted.yaml") == Has{"source: job.out", "osu_latency on 2 x 1"});

  const Outcome after = scratch.run("weft validate job.out --platform fitted.yaml --format csv");
  CHECK(after.status == 0);
  CHECK(after.out == Has{"osu_latency,2,1,fit,fit,us,4096,13.9,"});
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
