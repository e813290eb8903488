#include <doctest/doctest.h>

#include "cli/scenario_flags.hpp"
#include "report/run/result.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// Each rank computes for `pause`; with `stuck`, rank 0 then waits for a message that never comes.
std::vector<Result> results(const Arguments::Given& flags = {}) {
  const Scenario scenario = scenario_from(R"(platform: ddr-8x8
nodes: 2
params: {size: 4KiB}
sweep: {pause: [1.5us], stuck: [0, 1]}
program:
  - {time: t, do: [compute: pause]}
  - {if: stuck and rank == 0, then: [recv: {from: 1, size: size}]}
metrics: {rate: {value: 3000 / max(t), unit: MB/s}}
measured: [{if: not stuck, rate: 1.9GB/s, source: a log}])");
  const Arguments arguments(flags);
  return run_points(scenario, scenario.points(overrides_of(arguments)), arguments);
}

TEST_CASE("JSON holds seconds and bytes, in the parameters too") {
  const std::vector<Result> both = results();
  const auto healthy = result_fields(both[0]).json().compact();
  CHECK(healthy == Has{R"("params":{"pause":1.5e-06,"stuck":0,"size":4096})"});
  CHECK(healthy == Has{R"("status":"ok","time":1.5e-06,"range":[1.5e-06,1.5e-06],)"});
  CHECK(healthy == Has{R"("cycle":[],"hang":null)"});
  const auto hung = result_fields(both[1]).json().compact();
  CHECK(hung == Has{R"("status":"deadlock")"});
  CHECK(hung == Has{R"("receives":{"posted":1,"completed":0})"});
  CHECK(hung == Has{R"("call":"recv","file":"test.yaml","line":7)"});
}

TEST_CASE("CSV has every column, and a table only those that say something") {
  const Document sweep = Document().table(sweep_table(results()), In::all);
  const auto csv = sweep.render(Format::csv);
  CHECK(csv == Has{"pause,stuck,status,time,rate (MB/s),measured rate (MB/s),messages,"});
  CHECK(csv == Has{"\n1.5e-06,0,ok,1.5e-06,2000"});
  CHECK(csv == Has{"rnr_stalls"});
  const std::string table = sweep.render(Format::table);
  CHECK(table == Has{"1.5 us      2000.00"});
  CHECK(table.find("rnr_stalls") == std::string::npos);
}

TEST_CASE("flags override the scenario, and a single run is shown in full") {
  const auto one = results({{"--set", {"stuck=0"}},
                            {"--nodes", {"3"}},
                            {"--per-node", {"2"}},
                            {"--platform", {"ddr-lcc2"}}});
  REQUIRE(one.size() == 1);
  CHECK(heading_of("test", one) == "test on ddr-lcc2: 6 ranks on 3 nodes");
  CHECK(result_fields(one[0]).render(Format::table) ==
        Has{"measured rate    1900.00 MB/s (a log)"});
  CHECK(refusal_of([] { results({{"--nodes", {"9"}}}); }) == Has{"--nodes: the job needs 9 nodes"});
}

}  // namespace
}  // namespace weft
